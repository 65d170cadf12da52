package dev.trowel.maintenance.decision;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something that a run did, or tried and could not do. */
public sealed interface Result permits Update, Rotation {
  /** Why the run could not do it; null after a success. */
  @Nullable String error();

  /** The entry in the description of {@code lastMaintenance}. */
  String description();

  /** The entry in the failure reason of {@code lastMaintenance}; empty after a success. */
  Optional<String> failure();
}
