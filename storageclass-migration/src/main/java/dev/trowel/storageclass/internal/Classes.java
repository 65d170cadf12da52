package dev.trowel.storageclass.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.trowel.core.json.MergePatch;
import dev.trowel.storageclass.plan.ClassResult.Difference;
import dev.trowel.storageclass.plan.ImmutableField;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** StorageClasses as JSON, so that fields which we do not know survive. */
public final class Classes {
  /** Set and removed again, to make a paused run's delete fail. */
  public static final String FENCE = "storageclass-migration/fence";

  /** The maps in the metadata that a replacement inherits. */
  public static final List<String> CARRIED = List.of("labels", "annotations");

  private static final Map<String, String> DEFAULTS =
      Map.of("volumeBindingMode", "Immediate", "reclaimPolicy", "Delete");
  private static final List<String> FIELDS =
      List.of(
          "volumeBindingMode",
          "provisioner",
          "parameters",
          "reclaimPolicy",
          "allowVolumeExpansion",
          "mountOptions",
          "allowedTopologies");

  private Classes() {}

  public static String name(JsonNode storageClass) {
    return storageClass.at("/metadata/name").asText();
  }

  /** A copy that can be created: without what the server sets. */
  public static ObjectNode creatable(ObjectNode live) {
    ObjectNode copy = live.deepCopy();
    if (copy.withObjectProperty("metadata")
            .retain("name", "labels", "annotations", "ownerReferences")
            .path("annotations")
        instanceof ObjectNode annotations) {
      annotations.remove(FENCE);
    }
    return copy;
  }

  /**
   * The whole desired class, with the labels, annotations and owners of the live one. The input
   * wins, key by key.
   */
  public static ObjectNode replacement(ObjectNode live, ObjectNode desired) {
    return desired
        .deepCopy()
        .set(
            "metadata",
            MergePatch.apply(creatable(live).path("metadata"), desired.path("metadata")));
  }

  /** Whether claims that name no class get this one. */
  public static boolean isDefault(JsonNode storageClass) {
    return Stream.of(
            "storageclass.kubernetes.io/is-default-class",
            "storageclass.beta.kubernetes.io/is-default-class")
        .anyMatch(
            marker ->
                storageClass.at("/metadata/annotations").path(marker).asText().equals("true"));
  }

  /** Whether two classes differ in a field, after defaults. */
  public static boolean differ(JsonNode one, JsonNode other, ImmutableField field) {
    return !normal(one, field.toString()).equals(normal(other, field.toString()));
  }

  /**
   * All differences; a map has a row for each key. The live class is missing for one that is to be
   * created.
   */
  public static List<Difference> differences(
      JsonNode live, JsonNode desired, Set<ImmutableField> driving) {
    List<Difference> rows = new ArrayList<>();
    for (String field : FIELDS) {
      boolean drives =
          !live.isMissingNode() && driving.stream().anyMatch(each -> each.toString().equals(field));
      addRows(
          rows,
          field,
          live.isMissingNode() ? live : normal(live, field),
          normal(desired, field),
          drives);
    }
    for (String map : CARRIED) {
      addRows(rows, map, live.at("/metadata").path(map), desired.at("/metadata").path(map), false);
    }
    return rows.stream().filter(row -> !row.field().endsWith(FENCE)).toList();
  }

  private static void addRows(
      List<Difference> rows, String field, JsonNode live, JsonNode desired, boolean driving) {
    if (live.isObject() || desired.isObject()) {
      Stream.concat(live.propertyStream(), desired.propertyStream())
          .map(Map.Entry::getKey)
          .distinct()
          .sorted()
          .forEach(
              key -> addRows(rows, field + "." + key, live.path(key), desired.path(key), driving));
    } else if (!live.equals(desired)) {
      rows.add(new Difference(field, text(live), text(desired), driving));
    }
  }

  private static @Nullable String text(JsonNode value) {
    return value.isMissingNode() ? null : value.isTextual() ? value.asText() : value.toString();
  }

  /**
   * A field as the server would store it. Without this a class with no mode would be replaced on
   * every run.
   */
  private static JsonNode normal(JsonNode storageClass, String field) {
    JsonNode value = storageClass.path(field);
    boolean unset =
        value.isMissingNode() || value.isNull() || (value.isContainerNode() && value.isEmpty());
    if (!unset) {
      return value;
    }
    return DEFAULTS.containsKey(field)
        ? TextNode.valueOf(DEFAULTS.get(field))
        : MissingNode.getInstance();
  }
}
