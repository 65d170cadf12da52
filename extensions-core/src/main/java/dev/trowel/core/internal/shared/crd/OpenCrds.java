package dev.trowel.core.internal.shared.crd;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.ResourceKind;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** CRDs that are derived from a kind's name and scope, and accept any field. */
public final class OpenCrds {
  private static final Map<String, String> EXTENSION_COLUMNS =
      ImmutableMap.of(
          "Type",
          ".spec.type",
          "Operation",
          ".status.lastOperation.type",
          "Status",
          ".status.lastOperation.state",
          "Description",
          ".status.lastOperation.description");

  private OpenCrds() {}

  /**
   * The CRD, with a status subresource.
   *
   * @param extension whether kubectl should show the columns of an extension object
   * @param selectable the text fields that lists can select by, such as {@code spec.seedName}
   */
  public static ObjectNode of(ResourceKind<?> kind, boolean extension, List<String> selectable) {
    ObjectNode crd =
        Json.object()
            .put("apiVersion", "apiextensions.k8s.io/v1")
            .put("kind", "CustomResourceDefinition");
    crd.putObject("metadata").put("name", kind.resourceName());
    ObjectNode spec =
        crd.putObject("spec")
            .put("group", kind.group())
            .put("scope", kind.namespaced() ? "Namespaced" : "Cluster");
    spec.putObject("names").put("kind", kind.kind()).put("plural", kind.plural());
    ObjectNode version =
        spec.putArray("versions")
            .addObject()
            .put("name", kind.version())
            .put("served", true)
            .put("storage", true);
    version.putObject("subresources").putObject("status");
    ObjectNode schema = open(version.putObject("schema").putObject("openAPIV3Schema"));
    Stream.of("spec", "status").forEach(part -> open(property(schema, part)));
    for (String field : selectable) {
      ObjectNode parent = schema;
      List<String> path = Splitter.on('.').splitToList(field);
      for (String name : path.subList(0, path.size() - 1)) {
        parent = open(property(parent, name));
      }
      property(parent, path.get(path.size() - 1)).put("type", "string");
      version.withArrayProperty("selectableFields").addObject().put("jsonPath", "." + field);
    }
    if (extension) {
      ArrayNode columns = version.putArray("additionalPrinterColumns");
      EXTENSION_COLUMNS.forEach(
          (name, path) ->
              columns.addObject().put("name", name).put("type", "string").put("jsonPath", path));
    }
    return crd;
  }

  private static ObjectNode property(ObjectNode schema, String name) {
    return schema.withObjectProperty("properties").withObjectProperty(name);
  }

  @CanIgnoreReturnValue
  private static ObjectNode open(ObjectNode schema) {
    return schema.put("type", "object").put("x-kubernetes-preserve-unknown-fields", true);
  }
}
