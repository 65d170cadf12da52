package dev.trowel.maintenance.decision;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.trowel.core.json.Json;
import dev.trowel.core.version.Versions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes out of a spec what its new Kubernetes version no longer has. The facts are in {@code
 * migrations.json}.
 */
final class Migrations {
  /**
   * A field that must go when the control plane reaches a minor.
   *
   * @param field its path under {@code spec}; {@code name[]} stands for each element of a list
   * @param replacedBy a field that gets the old value behind {@code prefix}, unless it is set
   */
  record Field(
      String minor,
      String field,
      String text,
      @Nullable String replacedBy,
      @Nullable String prefix) {}

  /** The last two map a minor to the names that are gone from it on. */
  record Data(
      List<Field> fields,
      List<String> components,
      Map<String, List<String>> featureGates,
      Map<String, List<String>> admissionPlugins) {}

  private static final Data DATA = load();

  private Migrations() {}

  /** Edits the spec, which has its new versions already, and returns a note for each change. */
  static List<String> apply(ObjectNode spec, String before) {
    List<String> notes = new ArrayList<>();
    String after = spec.at("/kubernetes/version").asText();
    for (Field field : DATA.fields) {
      if (Versions.compare(before, "<", field.minor)
          && Versions.compare(after, ">=", field.minor)) {
        remove(spec, ".spec", Splitter.on('.').splitToList(field.field), field, notes);
      }
    }
    for (String component : DATA.components) {
      dropGates(
          spec.path("kubernetes").path(component), "spec.kubernetes." + component, after, notes);
    }
    JsonNode workers = spec.at("/provider/workers");
    for (int i = 0; i < workers.size(); i++) {
      JsonNode kubernetes = workers.path(i).path("kubernetes");
      dropGates(
          kubernetes.path("kubelet"),
          "spec.provider.workers[" + i + "].kubernetes.kubelet",
          kubernetes.path("version").asText(after),
          notes);
    }
    dropPlugins(spec.at("/kubernetes/kubeAPIServer"), after, notes);
    return notes;
  }

  private static void remove(
      JsonNode node, String at, List<String> path, Field field, List<String> notes) {
    String name = path.get(0);
    List<String> rest = path.subList(1, path.size());
    if (name.endsWith("[]")) {
      String list = name.replace("[]", "");
      for (int i = 0; i < node.path(list).size(); i++) {
        remove(node.path(list).path(i), at + "." + list + "[" + i + "]", rest, field, notes);
      }
    } else if (!rest.isEmpty()) {
      remove(node.path(name), at + "." + name, rest, field, notes);
    } else if (node instanceof ObjectNode holder && holder.hasNonNull(name)) {
      JsonNode old = holder.remove(name);
      if (field.replacedBy != null && !holder.hasNonNull(field.replacedBy)) {
        holder.put(field.replacedBy, field.prefix + old.asText());
      }
      notes.add(at + "." + name + " " + field.text);
    }
  }

  private static void dropGates(JsonNode component, String at, String version, List<String> notes) {
    if (component.path("featureGates") instanceof ObjectNode gates) {
      List<String> gone = goneIn(DATA.featureGates, version).filter(gates::has).toList();
      gates.remove(gone);
      note("feature gates", at + ".featureGates", version, gone, notes);
    }
  }

  private static void dropPlugins(JsonNode apiServer, String version, List<String> notes) {
    if (apiServer.path("admissionPlugins") instanceof ArrayNode plugins) {
      List<String> used = plugins.valueStream().map(it -> it.path("name").asText()).toList();
      List<String> gone = goneIn(DATA.admissionPlugins, version).filter(used::contains).toList();
      plugins.removeIf(plugin -> gone.contains(plugin.path("name").asText()));
      note(
          "admission plugins",
          "spec.kubernetes.kubeAPIServer.admissionPlugins",
          version,
          gone,
          notes);
    }
  }

  private static Stream<String> goneIn(Map<String, List<String>> byMinor, String version) {
    return byMinor.entrySet().stream()
        .filter(minor -> Versions.compare(version, ">=", minor.getKey()))
        .flatMap(minor -> minor.getValue().stream())
        .sorted();
  }

  private static void note(
      String what, String path, String version, List<String> gone, List<String> notes) {
    if (!gone.isEmpty()) {
      notes.add(
          "Removed %s from \"%s\" because they are not supported in Kubernetes version \"%s\": %s"
              .formatted(what, path, version, String.join(", ", gone)));
    }
  }

  private static Data load() {
    try {
      return Json.read(
          Resources.toString(Resources.getResource(Migrations.class, "migrations.json"), UTF_8),
          Data.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
