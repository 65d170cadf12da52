package dev.trowel.seed.manifests;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.core.internal.shared.name.Names;
import dev.trowel.core.internal.shared.options.Copyable;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Manifests that the default bootstrapper applies together. In a string value, {@code
 * ${image:<name>}} and {@code ${seed:name}}, {@code provider}, {@code region} or {@code
 * clusterIdentity} are replaced. Immutable.
 */
@CheckReturnValue
public final class ManifestGroup extends Copyable<ManifestGroup> {
  final String name;
  List<Path> files = List.of();
  List<String> dependencies = List.of();
  boolean adopts;

  private ManifestGroup(String name) {
    this.name = name;
  }

  /** An empty group. */
  public static ManifestGroup named(String name) {
    Names.requireLabel(name, "a group");
    return new ManifestGroup(name);
  }

  /** Adds a file or a directory, which is read anew in each reconcile. */
  public ManifestGroup withFile(Path path) {
    return copyWith(copy -> copy.files = Stream.concat(files.stream(), Stream.of(path)).toList());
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
}
