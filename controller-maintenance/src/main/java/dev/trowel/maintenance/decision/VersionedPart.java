package dev.trowel.maintenance.decision;

import org.jspecify.annotations.Nullable;

/**
 * Something in a Shoot that has a version.
 *
 * @param pool the worker pool; null for the control plane
 * @param image the name of the machine image; null for Kubernetes
 */
public record VersionedPart(@Nullable String pool, @Nullable String image) {
  /** Kubernetes in the control plane. */
  public static final VersionedPart CONTROL_PLANE = new VersionedPart(null, null);

  /** Whether it is a machine image, not Kubernetes. */
  public boolean isImage() {
    return image != null;
  }

  /**
   * The owner of the version in Gardener's words: {@code Control Plane} or {@code Worker pool "a"}.
   */
  public String owner() {
    return pool == null ? "Control Plane" : "Worker pool \"" + pool + "\"";
  }
}
