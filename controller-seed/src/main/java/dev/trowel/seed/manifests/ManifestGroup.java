package dev.trowel.seed.manifests;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.io.Resources;
import dev.trowel.core.internal.shared.manifest.Manifest;
import dev.trowel.core.internal.shared.manifest.ManifestReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Manifests that the default bootstrapper applies together. In a string value, {@code
 * ${image:<name>}} and {@code ${seed:name}}, {@code provider}, {@code region} or {@code
 * clusterIdentity} are replaced. Immutable.
 */
public final class ManifestGroup {
  final String name;
  final List<Consumer<Consumer<Manifest>>> sources;
  final List<String> dependencies;
  final boolean adopts;

  private ManifestGroup(
      String name,
      List<Consumer<Consumer<Manifest>>> sources,
      List<String> dependencies,
      boolean adopts) {
    this.name = name;
    this.sources = sources;
    this.dependencies = dependencies;
    this.adopts = adopts;
  }

  /** An empty group. */
  public static ManifestGroup named(String name) {
    checkArgument(
        name.matches("[a-z0-9]([a-z0-9-]*[a-z0-9])?"),
        "\"%s\" cannot name a group; use lower-case letters, digits and -",
        name);
    return new ManifestGroup(name, List.of(), List.of(), false);
  }

  /** Adds a file or a directory, which is read anew in each pass. */
  public ManifestGroup withFile(Path path) {
    return with(
        sink ->
            ManifestReader.read(
                path.toAbsolutePath().toString(), InputStream.nullInputStream(), sink));
  }

  /** Adds a file on the class path, as {@link Class#getResource} finds it. */
  public ManifestGroup withResource(Class<?> relativeTo, String resource) {
    java.net.URL url = Resources.getResource(relativeTo, resource);
    return with(
        sink -> {
          try (InputStream input = url.openStream()) {
            ManifestReader.parse(resource, input, sink);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /** Applies this group only when these others are ready, and removes it before them. */
  public ManifestGroup after(String... groups) {
    return new ManifestGroup(
        name, sources, Stream.concat(dependencies.stream(), Stream.of(groups)).toList(), adopts);
  }

  /**
   * Takes over objects that exist already, which is otherwise an error. From then on they are
   * pruned and removed too.
   */
  public ManifestGroup adopting() {
    return new ManifestGroup(name, sources, dependencies, true);
  }

  private ManifestGroup with(Consumer<Consumer<Manifest>> source) {
    return new ManifestGroup(
        name, Stream.concat(sources.stream(), Stream.of(source)).toList(), dependencies, adopts);
  }
}
