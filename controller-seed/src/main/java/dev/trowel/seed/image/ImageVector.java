package dev.trowel.seed.image;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A list of container images, each for some Kubernetes versions and architectures. Immutable.
 *
 * @deprecated use {@link dev.trowel.components.image.ImageVector}
 */
@Deprecated
public final class ImageVector {
  private final dev.trowel.components.image.ImageVector target;

  private ImageVector(dev.trowel.components.image.ImageVector target) {
    this.target = requireNonNull(target, "target");
  }

  /** A vector as this type, for code that still needs it. */
  public static ImageVector wrap(dev.trowel.components.image.ImageVector vector) {
    return new ImageVector(vector);
  }

  /** This vector as the type that replaces this one. */
  public dev.trowel.components.image.ImageVector unwrap() {
    return target;
  }

  /** No images. */
  public static ImageVector empty() {
    return wrap(dev.trowel.components.image.ImageVector.empty());
  }

  /** The vector in a YAML file. */
  public static ImageVector read(Path file) {
    return wrap(dev.trowel.components.image.ImageVector.read(file));
  }

  /** The vector in YAML text, which messages call {@code source}. */
  public static ImageVector parse(String source, String text) {
    return wrap(dev.trowel.components.image.ImageVector.parse(source, text));
  }

  /** This vector with another laid over it. */
  public ImageVector overriddenBy(ImageVector override) {
    return wrap(target.overriddenBy(override.target));
  }

  /** Applies the overwrite files that the environment names. */
  public ImageVector withEnvironment(Map<String, String> environment) {
    return wrap(target.withEnvironment(environment));
  }

  /** The vectors for components that have their own, by name and as text. */
  public Map<String, String> componentOverrides() {
    return target.componentOverrides();
  }

  /** The reference of an {@code amd64} image for the cluster that it runs in. */
  public String find(String name, @Nullable String runtimeVersion) {
    return target.find(name, runtimeVersion, null).reference();
  }

  /** The reference of the image that fits best; of several, the first. */
  public String find(
      String name,
      @Nullable String runtimeVersion,
      @Nullable String targetVersion,
      String architecture) {
    return target.find(name, runtimeVersion, targetVersion, architecture).reference();
  }
}
