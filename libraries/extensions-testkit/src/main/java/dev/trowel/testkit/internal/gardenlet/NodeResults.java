package dev.trowel.testkit.internal.gardenlet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.kinds.OperatingSystemConfig;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What an OperatingSystemConfig gives to nodes, where other kinds have resources in a cloud. */
public final class NodeResults {
  private NodeResults() {}

  /**
   * A checksum of each result of an object that has succeeded; none for another kind. It fails if a
   * new machine would get no user data.
   */
  public static Map<String, String> of(ApiClient seed, ExtensionResource<?, ?> resource) {
    Map<String, String> results = new TreeMap<>();
    if (!(resource instanceof OperatingSystemConfig config)) {
      return results;
    }
    for (String field : List.of("extensionUnits", "extensionFiles", "inPlaceUpdates")) {
      resource
          .field(JsonNode.class, "status", field)
          .ifPresent(value -> results.put(field, checksum(value.toString())));
    }
    userData(seed, config).ifPresent(data -> results.put("user data", checksum(data)));
    assertTrue(
        results.containsKey("user data") || !config.provisions(),
        "the purpose is provision, but the actuator set no USER_DATA");
    return results;
  }

  /** No garbage collector runs here, so a Secret counts only while this object owns it. */
  private static Optional<String> userData(ApiClient seed, OperatingSystemConfig resource) {
    return Optional.ofNullable(resource.status().cloudConfig())
        .map(OperatingSystemConfig.CloudConfig::secretRef)
        .flatMap(key -> seed.get(Kinds.SECRETS, key))
        .map(AnyObject::json)
        .filter(
            secret ->
                secret
                    .at("/metadata/ownerReferences")
                    .findValuesAsText("uid")
                    .contains(resource.uid()))
        .map(secret -> secret.at("/data/cloud_config").asText());
  }

  private static String checksum(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, 12);
  }
}
