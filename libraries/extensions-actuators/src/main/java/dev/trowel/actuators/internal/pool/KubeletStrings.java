package dev.trowel.actuators.internal.pool;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.kinds.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The kubelet settings whose change needs an update of the node, as they enter its hash. */
final class KubeletStrings {
  private KubeletStrings() {}

  static List<String> of(Worker.Pool pool) {
    JsonNode config = pool.kubeletConfig();
    List<String> strings = new ArrayList<>();
    if (config == null) {
      return strings;
    }
    if (config.hasNonNull("kubeReserved")) {
      strings.add(
          Stream.of("cpu", "memory", "pid", "ephemeralStorage")
              .map(name -> reserved(pool, config.path("kubeReserved"), name))
              .collect(joining("-")));
    }
    if (config.hasNonNull("evictionHard")) {
      strings.add(
          Stream.of(
                  "imageFSAvailable",
                  "imageFSInodesFree",
                  "memoryAvailable",
                  "nodeFSAvailable",
                  "nodeFSInodesFree")
              .map(name -> config.path("evictionHard").path(name).asText(""))
              .collect(joining("-")));
    }
    if (config.hasNonNull("cpuManagerPolicy")) {
      strings.add(config.path("cpuManagerPolicy").asText());
    }
    return strings;
  }

  private static String reserved(Worker.Pool pool, JsonNode all, String name) {
    if (!all.hasNonNull(name)) {
      return "<nil>";
    }
    return Quantities.canonical(all.path(name).asText().strip())
        .orElseThrow(
            () ->
                PoolErrors.in(
                    pool,
                    "kubeletConfig.kubeReserved." + name,
                    "must be a quantity such as 80m or 1Gi"));
  }
}
