package dev.trowel.testkit.internal.gardenlet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.resource.ObjectKey;
import java.util.List;

/** What the gardenlet adds to a Worker's pools, unless the test has set it, if only to null. */
public record PoolDefaults(ApiClient api, String namespace) {
  private static final String USER_DATA = "user-data";
  private static final String KEY = "cloud_config";

  /** The fields whose change gives a rolling pool a new {@code nodeAgentSecretName}. */
  private static final List<String> ROLLING =
      List.of("machineType", "machineImage", "volume", "kubeletConfig");

  /** Completes the pools of a spec or of a patch for one. */
  public void fill(JsonNode spec) {
    for (JsonNode each : spec.path("pools")) {
      if (each instanceof ObjectNode pool) {
        if (!pool.has("nodeAgentSecretName")) {
          pool.put("nodeAgentSecretName", nodeAgentSecretName(pool));
        }
        if (!pool.has("userDataSecretRef")) {
          pool.putObject("userDataSecretRef").put("name", USER_DATA).put("key", KEY);
        }
        if (pool.at("/userDataSecretRef/name").asText().equals(USER_DATA)) {
          supplyUserData();
        }
        pool.properties().removeIf(field -> field.getValue().isNull());
      }
    }
  }

  private void supplyUserData() {
    ObjectKey key = new ObjectKey(namespace, USER_DATA);
    if (!api.exists(Kinds.SECRETS, key)) {
      api.createOrPatch(
          Kinds.SECRETS, key, secret -> secret.putObject("stringData").put(KEY, "#!/bin/sh\n"));
    }
  }

  private static String nodeAgentSecretName(ObjectNode pool) {
    String inputs =
        pool.path("updateStrategy").asText().contains("InPlace")
            ? ""
            : ROLLING.stream().map(pool::path).toList()
                + pool.path("kubernetesVersion").asText().replaceFirst("^(\\d+\\.\\d+).*", "$1");
    return "gardener-node-agent-%s-%.16s"
        .formatted(pool.path("name").asText(), Hashing.sha256().hashString(inputs, UTF_8));
  }
}
