package dev.trowel.maintenance.decision;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The update of one version in a Shoot.
 *
 * @param component what has the version
 * @param from the version before
 * @param to the version after; the same if the update failed, or the control plane holds a pool
 *     back
 * @param forced whether the owner had no choice, because the version expired or is not offered
 * @param reason why it was tried, in Gardener's words
 * @param error why it failed; null if it did not
 */
public record Update(
    VersionedPart component,
    String from,
    String to,
    boolean forced,
    String reason,
    @Nullable String error)
    implements Result {
  @Override
  public String description() {
    if (error == null) {
      String what =
          component.isImage()
              ? "machine image \"" + component.image() + "\""
              : "Kubernetes version";
      return "%s: Updated %s from \"%s\" to \"%s\". Reason: %s"
          .formatted(component.owner(), what, from, to, reason);
    }
    String what =
        component.isImage()
            ? "machine image version maintenance"
            : component.pool() == null
                ? "Kubernetes version update"
                : "Kubernetes version maintenance";
    return "%s: %s failed. Reason for update: %s".formatted(component.owner(), what, reason);
  }

  @Override
  public Optional<String> failure() {
    return Optional.ofNullable(error)
        .map(
            cause ->
                component.owner()
                    + (component.isImage() ? ": " : ": Kubernetes maintenance failure due to: ")
                    + cause);
  }

  /** Whether the version really changes. */
  public boolean moves() {
    return !from.equals(to);
  }
}
