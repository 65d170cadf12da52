package dev.trowel.maintenance.decision;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something that a run did, or tried and could not do. */
public sealed interface Result permits Update, Rotation {
  /** Why it could not be done; null if it was. */
  @Nullable String error();

  /** Its entry in the description of {@code lastMaintenance}. */
  String description();

  /** Its entry in the failure reason of {@code lastMaintenance}, if it failed. */
  Optional<String> failure();
}
