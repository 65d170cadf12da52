package dev.trowel.maintenance.decision;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Locale;

/** How far one run may move a version: a machine image's {@code updateStrategy}. */
enum Strategy {
  @JsonProperty("patch")
  PATCH,
  @JsonProperty("minor")
  MINOR,
  @JsonProperty("major")
  MAJOR;

  /** How far apart two versions are. */
  static Strategy distance(SemanticVersion from, SemanticVersion to) {
    if (from.major() != to.major()) {
      return MAJOR;
    }
    return from.minor() == to.minor() ? PATCH : MINOR;
  }

  /** The distances that an ordinary step tries, in order. A newer patch always comes first. */
  List<Strategy> scopes() {
    return this == PATCH ? List.of(PATCH) : List.of(PATCH, this);
  }

  boolean isJustShortOf(Strategy distance) {
    return this != MAJOR && distance == (this == PATCH ? MINOR : MAJOR);
  }

  boolean covers(SemanticVersion from, SemanticVersion to) {
    return distance(from, to).compareTo(this) <= 0;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
