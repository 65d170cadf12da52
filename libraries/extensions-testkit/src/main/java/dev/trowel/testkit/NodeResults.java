package dev.trowel.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What an OperatingSystemConfig gives to nodes, where other kinds have resources in a cloud. */
final class NodeResults {
  private NodeResults() {}

  static boolean existFor(ExtensionResource<?, ?> resource) {
    return resource.getKind().equals("OperatingSystemConfig");
  }

  /**
   * A checksum of each result of an object that has succeeded; none for another kind. It fails if a
   * new machine would get no user data.
   */
  static Map<String, String> of(TestSeed seed, ExtensionResource<?, ?> resource) {
    Map<String, String> results = new TreeMap<>();
    if (!existFor(resource)) {
      return results;
    }
    for (String field : List.of("extensionUnits", "extensionFiles", "inPlaceUpdates")) {
      resource
          .field(JsonNode.class, "status", field)
          .ifPresent(value -> results.put(field, checksum(value.toString())));
    }
    userData(seed, resource).ifPresent(data -> results.put("user data", checksum(data)));
    assertTrue(
        results.containsKey("user data")
            || !resource.field(String.class, "spec", "purpose").orElse("").equals("provision"),
        "the purpose is provision, but the actuator set no USER_DATA");
    return results;
  }

  /** No garbage collector runs here, so a Secret counts only while this object owns it. */
  private static Optional<String> userData(TestSeed seed, ExtensionResource<?, ?> resource) {
    return resource
        .field(ObjectKey.class, "status", "cloudConfig", "secretRef")
        .flatMap(key -> seed.api.get(Kinds.SECRETS, key))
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
