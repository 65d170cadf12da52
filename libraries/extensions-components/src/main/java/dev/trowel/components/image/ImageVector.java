package dev.trowel.components.image;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.common.io.Resources;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.manifest.Yaml;
import dev.trowel.core.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the container image for a Kubernetes version and an architecture from a list, which
 * Gardener calls an image vector. Immutable.
 *
 * <p>An extension keeps its vector in a constant: {@code ImageVector.load("images.yaml")}.
 *
 * <p>Bad input raises an {@link IllegalArgumentException} that names the source and each bad field.
 */
public final class ImageVector {
  private record Document(List<Entry> images, List<Part> components) {}

  private record Part(@Nullable String name, @Nullable String imageVectorOverwrite) {}

  private final List<Entry> entries;
  private final Map<String, String> components;

  private ImageVector(List<Entry> entries, Map<String, String> components) {
    this.entries = List.copyOf(entries);
    this.components = Map.copyOf(components);
  }

  /** Returns a vector without images. */
  public static ImageVector empty() {
    return new ImageVector(List.of(), Map.of());
  }

  /**
   * Returns the vector in a YAML file on the class path, with the file that {@code
   * IMAGEVECTOR_OVERWRITE} names laid over it. Call it once, at start, so that a bad file stops the
   * process.
   *
   * @param resource its path from the root of the class path, such as {@code acme/images.yaml}
   */
  public static ImageVector load(String resource) {
    return load(resource, System.getenv());
  }

  /** Works like {@link #load(String)}, with the given environment variables. */
  public static ImageVector load(String resource, Map<String, String> environment) {
    try {
      byte[] yaml = Resources.toByteArray(Resources.getResource(resource));
      return of(resource, document(resource, yaml)).withEnvironment(environment);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + resource + " from the class path", e);
    }
  }

  /** Returns the vector in a YAML file. */
  public static ImageVector read(Path file) {
    return of(file.toString(), document(file));
  }

  /** Returns the vector in YAML text, which messages call {@code source}. */
  public static ImageVector parse(String source, String text) {
    return of(source, document(source, text.getBytes(UTF_8)));
  }

  /**
   * This vector with another laid over it. An entry replaces the one with the same name,
   * constraints and architectures; any other is appended.
   */
  public ImageVector overriddenBy(ImageVector override) {
    List<Entry> merged = new ArrayList<>(entries);
    for (Entry entry : override.entries) {
      if (merged.stream().noneMatch(old -> old.key().equals(entry.key()))) {
        merged.add(entry);
      } else {
        merged.replaceAll(old -> old.key().equals(entry.key()) ? old.overriddenBy(entry) : old);
      }
    }
    return new ImageVector(merged, components);
  }

  /**
   * Applies the files that {@code IMAGEVECTOR_OVERWRITE} and {@code
   * IMAGEVECTOR_OVERWRITE_COMPONENTS} name, if they are set.
   */
  public ImageVector withEnvironment(Map<String, String> environment) {
    String images = environment.getOrDefault("IMAGEVECTOR_OVERWRITE", "");
    String file = environment.getOrDefault("IMAGEVECTOR_OVERWRITE_COMPONENTS", "");
    Map<String, String> vectors = new HashMap<>(components);
    List<Part> parts = file.isEmpty() ? List.of() : document(Path.of(file)).components();
    for (int i = 0; i < parts.size(); i++) {
      String field = file + ": components[" + i + "]";
      Part part = parts.get(i);
      if (Strings.isNullOrEmpty(part.name()) || part.imageVectorOverwrite() == null) {
        throw new IllegalArgumentException(field + ": needs both name and imageVectorOverwrite");
      }
      parse(field + ".imageVectorOverwrite", part.imageVectorOverwrite());
      vectors.put(part.name(), part.imageVectorOverwrite());
    }
    try {
      return new ImageVector(
          (images.isEmpty() ? this : overriddenBy(read(Path.of(images)))).entries, vectors);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("IMAGEVECTOR_OVERWRITE: " + e.getMessage(), e);
    }
  }

  /**
   * Returns the vectors for components that have their own, by name and as text. They are checked,
   * and not merged into this one.
   */
  public Map<String, String> componentOverrides() {
    return components;
  }

  /** Returns an {@code amd64} image that does not depend on a Kubernetes version. */
  public Image find(String name) {
    return find(name, null, null);
  }

  /** Works like {@link #find(String, String, String, String)}, for {@code amd64}. */
  public Image find(String name, @Nullable String runtimeVersion, @Nullable String targetVersion) {
    return find(name, runtimeVersion, targetVersion, "amd64");
  }

  /**
   * Returns the image that fits best; of several, the first.
   *
   * @param runtimeVersion the Kubernetes version that it runs in, if that matters
   * @param targetVersion the Kubernetes version that it acts on, if that matters
   * @throws IllegalArgumentException if none fits
   */
  public Image find(
      String name,
      @Nullable String runtimeVersion,
      @Nullable String targetVersion,
      String architecture) {
    Entry best = null;
    int highest = -1;
    for (Entry entry : entries) {
      int score =
          name.equals(entry.name()) ? entry.score(runtimeVersion, targetVersion, architecture) : -1;
      if (score > highest) {
        best = entry;
        highest = score;
      }
    }
    if (best == null) {
      throw new IllegalArgumentException(
          "could not find image \"%s\" for %s%s%s"
              .formatted(
                  name,
                  architecture,
                  runtimeVersion == null ? "" : " on Kubernetes " + runtimeVersion,
                  targetVersion == null ? "" : " with the target version " + targetVersion));
    }
    return best.resolve(targetVersion);
  }

  private static ImageVector of(String source, Document document) {
    List<Entry> entries = document.images();
    String problems =
        IntStream.range(0, entries.size())
            .boxed()
            .flatMap(
                i ->
                    entries.get(i).problems().stream()
                        .map(problem -> "images[" + i + "]." + problem))
            .collect(joining("; "));
    checkArgument(problems.isEmpty(), "%s: %s", source, problems);
    return new ImageVector(entries, Map.of());
  }

  private static Document document(Path file) {
    return document(file.toString(), Yaml.settings(file, (path, scalar) -> true));
  }

  private static Document document(String source, byte[] yaml) {
    return document(source, Yaml.settings(source, yaml, (path, scalar) -> true));
  }

  private static Document document(String source, ObjectNode json) {
    try {
      return Json.convert(json, Document.class);
    } catch (ExtensionException e) {
      throw new IllegalArgumentException(source + ": " + e.getMessage(), e);
    }
  }
}
