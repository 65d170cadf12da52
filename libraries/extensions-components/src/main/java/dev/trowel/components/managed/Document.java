package dev.trowel.components.managed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.json.Mappers;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * One object of a ManagedResource, in a form that depends on nothing but its content.
 *
 * @param id what the resource manager tells objects apart by
 * @param json one line, which is YAML too
 */
record Document(Id id, String json) {
  /** Namespaces and definitions come before the objects that need them. */
  static final Comparator<Document> ORDER =
      comparing(
          Document::id,
          comparing((Id id) -> !id.kind().equals("Namespace"))
              .thenComparing(id -> !id.kind().equals("CustomResourceDefinition"))
              .thenComparing(Id::kind)
              .thenComparing(Id::group)
              .thenComparing(Id::namespace)
              .thenComparing(Id::name));

  private static final List<String> SET_BY_THE_SERVER =
      List.of("uid", "resourceVersion", "generation", "creationTimestamp", "managedFields");

  /** JSON may hold these as they are. YAML refuses them, or takes them for line breaks. */
  private static final Pattern UNSAFE_IN_YAML =
      Pattern.compile("[\\x7f-\\x9f\\u2028\\u2029\\ufeff\\ufffe\\uffff]");

  record Id(String group, String kind, String namespace, String name) {
    /** The resource manager puts an object without a namespace into {@code default}. */
    Id resolved() {
      return namespace.isEmpty() ? new Id(group, kind, "default", name) : this;
    }

    @Override
    public String toString() {
      return kind + " " + (namespace.isEmpty() ? "" : namespace + "/") + name;
    }
  }

  static Document of(String owner, HasMetadata object) {
    ObjectNode json = Json.read(Mappers.fabric8().asJson(object), ObjectNode.class);
    json.put("apiVersion", object.getApiVersion()).put("kind", object.getKind());
    return of(owner, json);
  }

  /** Takes a tree over. The origin is what an error calls its place. */
  static Document of(String origin, ObjectNode json) {
    for (String field : List.of("kind", "apiVersion", "metadata.name")) {
      JsonNode value = json.at("/" + field.replace('.', '/'));
      if (!value.isTextual() || value.asText().isBlank()) {
        throw new ExtensionException(
            "%s: %s has no %s"
                .formatted(
                    origin,
                    field.equals("kind") ? "an object" : "a " + json.path("kind").asText(),
                    field));
      }
    }
    json.remove("status");
    ObjectNode metadata = json.withObjectProperty("metadata").remove(SET_BY_THE_SERVER);
    String apiVersion = json.path("apiVersion").asText();
    return new Document(
        new Id(
            apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/'))),
            json.path("kind").asText(),
            metadata.path("namespace").asText(""),
            metadata.path("name").asText()),
        UNSAFE_IN_YAML
            .matcher(Json.text(sorted(json)))
            .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0))));
  }

  /** As a part of a YAML stream. */
  byte[] bytes() {
    return ("---\n" + json + "\n").getBytes(UTF_8);
  }

  AnyObject object() {
    return Json.read(json, AnyObject.class);
  }

  /** Without the content, which may be that of a Secret. */
  @Override
  public String toString() {
    return id.toString();
  }

  private static JsonNode sorted(JsonNode node) {
    if (node.isArray()) {
      return JsonNodeFactory.instance
          .arrayNode()
          .addAll(node.valueStream().map(Document::sorted).toList());
    }
    if (!node.isObject()) {
      return node;
    }
    ObjectNode copy = Json.object();
    node.propertyStream()
        .sorted(Map.Entry.comparingByKey())
        .forEach(field -> copy.set(field.getKey(), sorted(field.getValue())));
    return copy;
  }
}
