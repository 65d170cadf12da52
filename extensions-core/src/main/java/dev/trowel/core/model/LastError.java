package dev.trowel.core.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.trowel.core.error.ErrorCode;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The failure of the last attempt. It stays until an operation succeeds.
 *
 * @param description what the shoot's owner reads
 * @param codes what the gardenlet decides by
 * @param lastUpdateTime when this was written, in whole seconds
 */
public record LastError(
    String description,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ErrorCode> codes,
    @Nullable Instant lastUpdateTime) {
  /** Fills in what is absent, and copies the list. */
  public LastError {
    description = requireNonNullElse(description, "");
    codes = List.copyOf(codes);
  }
}
