package ${package};

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Stands in for your cloud's SDK. It keeps its networks in memory. */
final class Cloud {
  private record Network(String owner, String cidr) {}

  private final Map<String, Network> networks = new ConcurrentHashMap<>();

  void ensureNetwork(String id, String owner, String cidr) {
    networks.put(id, new Network(owner, cidr));
  }

  void deleteNetworkIfPresent(String id) {
    networks.remove(id);
  }

  Set<String> networkIds(String owner) {
    return networks.entrySet().stream()
        .filter(network -> network.getValue().owner().equals(owner))
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }
}
