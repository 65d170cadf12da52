package dev.trowel.maintenance.decision;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Lays the versions, images and machine types of a NamespacedCloudProfile over those of its parent.
 * Both specs must have been decoded before, so that each field has its type.
 */
final class ProfileMerge {
  private static final String ARCHITECTURE = "architecture";
  private static final String ARCHITECTURES = "architectures";
  private static final String FLAVORS = "capabilityFlavors";

  private ProfileMerge() {}

  /** Changes the parent's spec into the merged one, which takes over parts of the other. */
  static void apply(ObjectNode parent, ObjectNode own) {
    restateArchitectures(own, !parent.path("machineCapabilities").isEmpty());
    for (ObjectNode version : objects(own.at("/kubernetes/versions"))) {
      entryWithSameKey(parent.at("/kubernetes/versions"), "version", version)
          .ifPresent(known -> takeExpiry(known, version));
    }
    overlay(parent, own, "machineTypes", "name", ProfileMerge::replace);
    overlay(parent, own, "machineImages", "name", ProfileMerge::mergeImage);
  }

  private static void mergeImage(ObjectNode known, ObjectNode own) {
    if (isGiven(own.path("updateStrategy"))) {
      known.set("updateStrategy", own.get("updateStrategy"));
    }
    overlay(known, own, "versions", "version", ProfileMerge::mergeImageVersion);
  }

  private static void mergeImageVersion(ObjectNode known, ObjectNode own) {
    if (Stream.of(ARCHITECTURES, FLAVORS, "cri", "kubeletVersionConstraint", "classification")
        .anyMatch(field -> isGiven(own.path(field)))) {
      replace(known, own);
    } else {
      takeExpiry(known, own);
    }
  }

  /** An entry without a date takes the parent's date away. */
  private static void takeExpiry(ObjectNode known, ObjectNode own) {
    known.set("expirationDate", own.get("expirationDate"));
  }

  private static void replace(ObjectNode known, ObjectNode own) {
    known.removeAll().setAll(own);
  }

  /** An architecture is either a capability or a field of its own; the parent decides which. */
  private static void restateArchitectures(ObjectNode own, boolean asCapability) {
    for (ObjectNode type : objects(own.path("machineTypes"))) {
      JsonNode stated = type.path(ARCHITECTURE);
      if (isGiven(stated) && !asCapability) {
        type.remove("capabilities");
      } else if (isGiven(stated) && type.path("capabilities").isEmpty()) {
        type.putObject("capabilities").putArray(ARCHITECTURE).add(stated);
      }
    }
    for (ObjectNode image : objects(own.path("machineImages"))) {
      for (ObjectNode version : objects(image.path("versions"))) {
        JsonNode stated = version.path(ARCHITECTURES);
        if (isGiven(stated) && !asCapability) {
          version.remove(FLAVORS);
        } else if (isGiven(stated) && version.path(FLAVORS).isEmpty()) {
          ArrayNode flavors = version.putArray(FLAVORS);
          stated.forEach(name -> flavors.addObject().putArray(ARCHITECTURE).add(name));
        }
      }
    }
  }

  /** Merges each entry of a list into the one with the same key, or else appends it. */
  private static void overlay(
      ObjectNode base,
      ObjectNode own,
      String list,
      String key,
      BiConsumer<ObjectNode, ObjectNode> merge) {
    for (ObjectNode entry : objects(own.path(list))) {
      entryWithSameKey(base.path(list), key, entry)
          .ifPresentOrElse(
              known -> merge.accept(known, entry), () -> base.withArrayProperty(list).add(entry));
    }
  }

  private static Optional<ObjectNode> entryWithSameKey(
      JsonNode list, String key, ObjectNode entry) {
    return objects(list).stream()
        .filter(known -> known.path(key).equals(entry.path(key)))
        .findFirst();
  }

  private static List<ObjectNode> objects(JsonNode list) {
    return list.valueStream().filter(JsonNode::isObject).map(ObjectNode.class::cast).toList();
  }

  private static boolean isGiven(JsonNode value) {
    return value.isTextual() ? !value.asText().isEmpty() : !value.isEmpty();
  }
}
