package dev.trowel.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.edit.Changes;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.kinds.OperatingSystemConfig.File;
import dev.trowel.kinds.OperatingSystemConfig.Inline;
import dev.trowel.kinds.OperatingSystemConfig.Unit;
import dev.trowel.webhook.Ensurers.Call;
import dev.trowel.webhook.edit.Items;
import dev.trowel.webhook.edit.UnitFile;
import dev.trowel.webhook.edit.UnitOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.lang3.function.FailableConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes one OperatingSystemConfig through the Ensurers. A text is written back only if what it
 * means has changed, since other bytes restart the kubelets.
 */
record NodeConfig(
    Ensurers ensurers, ObjectNode object, @Nullable ApiObject old, RequestContext request) {
  private static final String KUBELET_SERVICE = "kubelet.service";
  private static final String KUBELET_CONFIG = "/var/lib/kubelet/config/kubelet";
  private static final String KERNEL_SETTINGS = "/etc/sysctl.d/99-k8s-general.conf";
  private static final String CLOUD_PROVIDER_CONFIG = "/var/lib/kubelet/cloudprovider.conf";

  /** A list in the spec. */
  private record Section<T>(String field, Class<T> type, Function<T, String> nameOf) {
    List<T> read(JsonNode spec) {
      return spec.path(field).valueStream().map(item -> Json.convert(item, type)).toList();
    }
  }

  private static final Section<File> FILES = new Section<>("files", File.class, File::path);
  private static final Section<Unit> UNITS = new Section<>("units", Unit.class, Unit::name);

  void ensure() throws Exception {
    String purpose = spec().path("purpose").asText();
    if (purpose.equals("provision")) {
      list(FILES, Ensurer::provisionFiles);
      list(UNITS, Ensurer::provisionUnits);
    } else if (purpose.equals("reconcile")) {
      kubeletService();
      kubeletConfiguration();
      kernelSettings();
      kubeletCloudProviderConfig();
      list(FILES, Ensurer::files);
      list(UNITS, Ensurer::units);
      criConfig();
    }
  }

  private void kubeletService() throws Exception {
    UnitFile unit = read(Ensurer::kubeletService, this::kubeletUnit).orElse(null);
    if (unit == null) {
      return;
    }
    List<UnitOption> before = List.copyOf(unit.options());
    ensurers.call(Ensurer::kubeletService, unit, context(this::kubeletUnit));
    if (!unit.options().equals(before)) {
      find(spec(), "units", "name", KUBELET_SERVICE).orElseThrow().put("content", unit.text());
    }
  }

  private void kubeletConfiguration() throws Exception {
    Function<JsonNode, Optional<ObjectNode>> reader =
        in -> file(in, KUBELET_CONFIG, KubeletYaml::read);
    ObjectNode config = read(Ensurer::kubeletConfiguration, reader).orElse(null);
    if (config == null) {
      return;
    }
    // By way of text, 64 and 64L are equal.
    JsonNode before = Json.tree(config);
    ensurers.call(Ensurer::kubeletConfiguration, config, context(reader));
    JsonNode after = Json.tree(config);
    if (!after.equals(before)) {
      write(
          KUBELET_CONFIG,
          file(spec(), KUBELET_CONFIG, original -> KubeletYaml.write(after, original))
              .orElseThrow());
    }
  }

  private void kernelSettings() throws Exception {
    Function<JsonNode, Optional<String>> reader = in -> file(in, KERNEL_SETTINGS, text -> text);
    String before = read(Ensurer::kernelSettings, reader).orElse(null);
    if (before == null) {
      return;
    }
    String text = before;
    EnsurerContext<String> context = context(reader);
    for (Ensurer ensurer : ensurers.overriding(Ensurer::kernelSettings)) {
      String result = ensurer.kernelSettings(text, context);
      text = result.isEmpty() ? text : result;
    }
    if (!text.equals(before)) {
      write(KERNEL_SETTINGS, text);
    }
  }

  private void kubeletCloudProviderConfig() throws Exception {
    Call<String, String> method =
        (ensurer, unused, context) -> ensurer.kubeletCloudProviderConfig(context);
    for (Ensurer ensurer : ensurers.overriding(method)) {
      String text =
          ensurer.kubeletCloudProviderConfig(
              context(in -> file(in, CLOUD_PROVIDER_CONFIG, stored -> stored)));
      if (!text.isEmpty()) {
        edit(FILES, files -> files.put(File.of(CLOUD_PROVIDER_CONFIG, 0644, text)));
      }
    }
  }

  private void criConfig() throws Exception {
    Function<JsonNode, Optional<ObjectNode>> reader = in -> objectAt(in, "/criConfig");
    ObjectNode config = read(Ensurer::criConfig, reader).orElse(null);
    if (config != null) {
      ensurers.call(Ensurer::criConfig, config, context(reader));
    }
  }

  private <T> void list(Section<T> section, Call<Items<T>, List<T>> method) throws Exception {
    if (ensurers.override(method)) {
      edit(
          section,
          items -> ensurers.call(method, items, context(in -> Optional.of(section.read(in)))));
    }
  }

  private <T> void edit(Section<T> section, FailableConsumer<Items<T>, Exception> change)
      throws Exception {
    JsonNode stored = spec().path(section.field());
    List<T> items = new ArrayList<>(section.read(spec()));
    Changes changes = Changes.watch(stored, items);
    change.accept(Items.of(items, section.nameOf()));
    JsonNode changed = changes.result();
    if (!changed.equals(stored)) {
      object.withObjectProperty("spec").set(section.field(), changed);
    }
  }

  private JsonNode spec() {
    return object.path("spec");
  }

  /** A part of the spec, if it is there and an Ensurer wants it. */
  private <T> Optional<T> read(Call<T, T> method, Function<JsonNode, Optional<T>> reader) {
    return ensurers.override(method) ? reader.apply(spec()) : Optional.empty();
  }

  private <T> EnsurerContext<T> context(Function<JsonNode, Optional<T>> reader) {
    return new EnsurerContext<>(
        request,
        object,
        () ->
            Optional.ofNullable(old)
                .flatMap(it -> it.field(JsonNode.class, "spec"))
                .flatMap(reader));
  }

  private Optional<UnitFile> kubeletUnit(JsonNode in) {
    return find(in, "units", "name", KUBELET_SERVICE)
        .map(unit -> unit.path("content").textValue())
        .map(text -> naming("unit " + KUBELET_SERVICE, () -> UnitFile.parse(text)));
  }

  private <T> Optional<T> file(JsonNode in, String path, Function<String, T> parser) {
    return inline(in, path)
        .map(it -> new Inline(it.path("encoding").asText(""), it.path("data").asText("")))
        .map(content -> naming("file " + path, () -> parser.apply(content.text())));
  }

  private void write(String path, String text) {
    ObjectNode inline = inline(spec(), path).orElseThrow();
    Inline content = Inline.of(text, inline.path("encoding").asText(""));
    inline.put("data", content.data());
    if (!content.encoding().isEmpty()) {
      inline.put("encoding", content.encoding());
    }
  }

  private <T> T naming(String part, Supplier<T> decoder) {
    try {
      return decoder.get();
    } catch (ExtensionException e) {
      throw new ExtensionException(
          "OperatingSystemConfig %s/%s: %s: %s"
              .formatted(
                  request.namespace(), object.at("/metadata/name").asText(), part, e.getMessage()));
    }
  }

  private static Optional<ObjectNode> inline(JsonNode in, String path) {
    return find(in, "files", "path", path).flatMap(file -> objectAt(file, "/content/inline"));
  }

  private static Optional<ObjectNode> find(JsonNode in, String list, String key, String name) {
    return in.path(list)
        .valueStream()
        .filter(item -> name.equals(item.path(key).textValue()))
        .findFirst()
        .map(ObjectNode.class::cast);
  }

  private static Optional<ObjectNode> objectAt(JsonNode node, String pointer) {
    return node.at(pointer) instanceof ObjectNode found ? Optional.of(found) : Optional.empty();
  }
}
