package dev.trowel.storageclass;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.storageclass.internal.Classes;
import java.util.stream.Stream;

/**
 * The ConfigMap that makes a replacement recoverable.
 *
 * @param previous the class as it was read
 * @param replacement the class to create
 */
record Journal(AnyObject stored, ObjectNode previous, ObjectNode replacement) {
  static final ResourceKind<AnyObject> KIND = Kinds.CONFIG_MAPS;
  static final String MANAGER = "storageclass-migration";
  private static final String LABEL = "app.kubernetes.io/managed-by";
  static final String SELECTOR = LABEL + "=" + MANAGER;

  static String nameFor(String className) {
    return MANAGER
        + "-"
        + Hashing.sha256().hashString(className, UTF_8).toString().substring(0, 16);
  }

  /** The ConfigMap for a replacement. */
  static ObjectNode of(ObjectNode previous, ObjectNode replacement) {
    ObjectNode map = Json.object();
    map.putObject("metadata")
        .put("name", nameFor(Classes.name(previous)))
        .putObject("labels")
        .put(LABEL, MANAGER);
    map.putObject("data").put("previous", typed(previous)).put("replacement", typed(replacement));
    return map;
  }

  /**
   * Reads one, or raises an {@link ExtensionException}. Its writer must not be able to have
   * anything else created.
   */
  static Journal parse(AnyObject stored) {
    return new Journal(
        stored, part(stored, "previous"), Classes.creatable(part(stored, "replacement")));
  }

  String className() {
    return Classes.name(previous);
  }

  /**
   * Whether this is the very version that the journal was written for, so that a delete may still
   * be on its way.
   */
  boolean isFor(JsonNode live) {
    return Stream.of("/metadata/uid", "/metadata/resourceVersion")
        .allMatch(field -> live.at(field).equals(previous.at(field)));
  }

  private static String typed(ObjectNode storageClass) {
    return Json.text(
        storageClass.deepCopy().put("apiVersion", "storage.k8s.io/v1").put("kind", "StorageClass"));
  }

  private static ObjectNode part(AnyObject stored, String key) {
    try {
      JsonNode part =
          Json.read(stored.field(String.class, "data", key).orElse("{}"), JsonNode.class);
      if (part instanceof ObjectNode object
          && part.path("kind").asText().equals("StorageClass")
          && nameFor(Classes.name(part)).equals(stored.name())) {
        return object;
      }
    } catch (ExtensionException notJson) {
      // Reported below.
    }
    throw new ExtensionException(
        stored
            + ": data."
            + key
            + " is not the StorageClass that this journal is named for; correct or delete the"
            + " journal");
  }
}
