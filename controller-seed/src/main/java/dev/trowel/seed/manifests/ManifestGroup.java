package dev.trowel.seed.manifests;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.io.Resources;
import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.core.internal.shared.manifest.Manifest;
import dev.trowel.core.internal.shared.manifest.ManifestReader;
import dev.trowel.core.internal.shared.options.Copyable;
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
@CheckReturnValue
public final class ManifestGroup extends Copyable<ManifestGroup> {
  final String name;
  List<Consumer<Consumer<Manifest>>> sources = List.of();
  List<String> dependencies = List.of();
  boolean adopts;

  private ManifestGroup(String name) {
    this.name = name;
  }

  /** An empty group. */
  public static ManifestGroup named(String name) {
    checkArgument(
        name.matches("[a-z0-9]([a-z0-9-]*[a-z0-9])?"),
        "\"%s\" cannot name a group; use lower-case letters, digits and -",
        name);
    return new ManifestGroup(name);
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
    return copyWith(
        copy ->
            copy.dependencies = Stream.concat(dependencies.stream(), Stream.of(groups)).toList());
  }

  /**
   * Takes over objects that exist already, which is otherwise an error. From then on they are
   * pruned and removed too.
   */
  public ManifestGroup adopting() {
    return copyWith(copy -> copy.adopts = true);
  }

  private ManifestGroup with(Consumer<Consumer<Manifest>> source) {
    return copyWith(
        copy -> copy.sources = Stream.concat(sources.stream(), Stream.of(source)).toList());
  }
}
