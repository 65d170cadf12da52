package dev.trowel.storageclass;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.shared.manifest.ManifestReader;
import dev.trowel.core.internal.shared.selector.LabelSelectors;
import dev.trowel.core.json.Json;
import dev.trowel.storageclass.internal.ClassManifests;
import dev.trowel.storageclass.internal.Classes;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The classes that should exist: from manifests, or the live ones with another binding mode. A live
 * class that is not among them is never touched. Immutable; two are equal if they ask for the same.
 *
 * <p>Bad input raises an {@link IllegalArgumentException} that names each document and field.
 */
public final class DesiredClasses {
  private record Rebinding(String mode, List<String> names, @Nullable String selector) {}

  private final Map<String, ObjectNode> manifests;
  private final @Nullable Rebinding rebinding;
  private final List<String> warnings;

  private DesiredClasses(
      Map<String, ObjectNode> manifests, @Nullable Rebinding rebinding, List<String> warnings) {
    this.manifests = manifests;
    this.rebinding = rebinding;
    this.warnings = warnings;
  }

  /** The classes in YAML or JSON text. Other kinds are ignored. */
  public static DesiredClasses fromYaml(String text) {
    return read(
        sink ->
            ManifestReader.parse(
                "the input", new ByteArrayInputStream(text.getBytes(UTF_8)), sink));
  }

  /** The classes in files, in directories, or on standard input for {@code -}. */
  public static DesiredClasses fromFiles(List<String> files) {
    return read(sink -> files.forEach(file -> ManifestReader.read(file, System.in, sink)));
  }

  /** These classes. */
  public static DesiredClasses of(StorageClass... classes) {
    return fromYaml(Stream.of(classes).map(Json::text).collect(joining("\n")));
  }

  /** The live classes of these names, with nothing changed but the binding mode. */
  public static DesiredClasses rebinding(String mode, List<String> names) {
    checkArgument(!names.isEmpty(), "name at least one class");
    return rebind(new Rebinding(mode, names.stream().distinct().toList(), null));
  }

  /** The live classes that match a label selector, with nothing changed but the binding mode. */
  public static DesiredClasses rebindingLabelled(String mode, String selector) {
    checkArgument(!selector.isBlank(), "the label selector must not be empty");
    var unused = LabelSelectors.parse(selector);
    return rebind(new Rebinding(mode, List.of(), selector));
  }

  /** All live classes, with nothing changed but the binding mode. */
  public static DesiredClasses rebindingAll(String mode) {
    return rebind(new Rebinding(mode, List.of(), ""));
  }

  /** What the user should know about this input. */
  public List<String> warnings() {
    return warnings;
  }

  static DesiredClasses none() {
    return new DesiredClasses(Map.of(), null, List.of());
  }

  List<String> names(Map<String, ObjectNode> live) {
    if (rebinding == null) {
      return List.copyOf(manifests.keySet());
    }
    if (rebinding.selector == null) {
      return rebinding.names;
    }
    Predicate<Map<String, String>> matches = LabelSelectors.parse(rebinding.selector);
    return live.values().stream()
        .filter(
            each ->
                matches.test(
                    each.at("/metadata/labels")
                        .propertyStream()
                        .collect(toMap(Map.Entry::getKey, label -> label.getValue().asText()))))
        .map(Classes::name)
        .toList();
  }

  @Nullable ObjectNode get(String name, Map<String, ObjectNode> live) {
    if (rebinding == null) {
      return manifests.get(name);
    }
    ObjectNode present = live.get(name);
    return present == null
        ? null
        : Classes.creatable(present).put("volumeBindingMode", rebinding.mode);
  }

  private static DesiredClasses rebind(Rebinding rebinding) {
    checkArgument(
        Set.of("Immediate", "WaitForFirstConsumer").contains(rebinding.mode),
        "the binding mode must be Immediate or WaitForFirstConsumer, but is \"%s\"",
        rebinding.mode);
    return new DesiredClasses(
        Map.of(),
        rebinding,
        List.of(
            "change the mode in the chart or repository that each class came from too, or its next"
                + " rollout will fail"));
  }

  private static DesiredClasses read(Consumer<ClassManifests> reader) {
    ClassManifests found = new ClassManifests();
    reader.accept(found);
    return new DesiredClasses(found.classes(), null, found.warnings());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DesiredClasses that
        && manifests.equals(that.manifests)
        && Objects.equals(rebinding, that.rebinding);
  }

  @Override
  public int hashCode() {
    return Objects.hash(manifests, rebinding);
  }
}
