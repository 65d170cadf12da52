package dev.trowel.core.model;

/**
 * The kind of cluster that an extension object is for. The set is open.
 *
 * @param value the class as it is stored in {@code spec.class}
 */
public record ExtensionClass(String value) {
  /** A user's cluster; the default. */
  public static final ExtensionClass SHOOT = new ExtensionClass("shoot");

  /** A hosting cluster. */
  public static final ExtensionClass SEED = new ExtensionClass("seed");

  /** The cluster that runs Gardener itself. */
  public static final ExtensionClass GARDEN = new ExtensionClass("garden");

  @Override
  public String toString() {
    return value;
  }
}
