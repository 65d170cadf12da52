package dev.trowel.core.model;

/**
 * An object in the shoot's namespace that moves to another seed together with the state.
 *
 * @param name what the provider calls it
 * @param resourceRef the object
 */
public record NamedResource(String name, Reference resourceRef) {
  /**
   * An object in the namespace of the extension object.
   *
   * @param apiVersion such as {@code v1}
   * @param kind such as {@code Secret}
   * @param name its name
   */
  public record Reference(String apiVersion, String kind, String name) {}
}
