package ${package};

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Stands in for your cloud's SDK. It keeps its networks in memory. */
final class Cloud {
  private final Map<String, String> networks = new ConcurrentHashMap<>();

  void ensureNetwork(String id, String cidr) {
    networks.put(id, cidr);
  }

  void deleteNetworkIfPresent(String id) {
    networks.remove(id);
  }

  Set<String> networkIds() {
    return Set.copyOf(networks.keySet());
  }
}
