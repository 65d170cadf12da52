package dev.trowel.maintenance.internal;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ObjectKey;
import java.util.Optional;

/**
 * The profile that a Shoot refers to.
 *
 * @param key has a namespace if the profile is a NamespacedCloudProfile
 */
public record ProfileRef(boolean namespaced, ObjectKey key) {
  /** Reads a Shoot, or raises an {@link ExtensionException} that names the field. */
  public static ProfileRef of(Shoot shoot) {
    Optional<String> name =
        shoot.field(String.class, "spec", "cloudProfile", "name").filter(given -> !given.isEmpty());
    String kind =
        name.isEmpty() ? "" : shoot.field(String.class, "spec", "cloudProfile", "kind").orElse("");
    String found =
        name.or(() -> shoot.field(String.class, "spec", "cloudProfileName"))
            .filter(given -> !given.isEmpty())
            .orElseThrow(
                () -> new ExtensionException(shoot + ": spec.cloudProfile.name: Required value"));
    return switch (kind) {
      case "", "CloudProfile" -> new ProfileRef(false, ObjectKey.clusterScoped(found));
      case "NamespacedCloudProfile" ->
          new ProfileRef(true, new ObjectKey(shoot.namespace(), found));
      default ->
          throw new ExtensionException(
              "%s: spec.cloudProfile.kind: \"%s\" is neither CloudProfile nor NamespacedCloudProfile"
                  .formatted(shoot, kind));
    };
  }

  /** The error for a Shoot whose profile does not exist. */
  public ExtensionException missing(Shoot shoot) {
    return new ExtensionException(
        "%s: spec.cloudProfile: %s %s was not found"
            .formatted(shoot, namespaced ? "NamespacedCloudProfile" : "CloudProfile", key));
  }
}
