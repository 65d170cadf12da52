package dev.trowel.maintenance.decision;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The start of a credential rotation.
 *
 * @param operation the operation that starts it, such as {@code rotate-ssh-keypair}
 * @param text what happened, in Gardener's words
 * @param reason why it was started, or why it could not be
 * @param error why it failed; null if it did not
 */
public record Rotation(String operation, String text, String reason, @Nullable String error)
    implements Result {
  @Override
  public String description() {
    return "Credentials \"%s\": %s. %s: %s"
        .formatted(operation, text, error == null ? "Reason" : "Reason for update", reason);
  }

  @Override
  public Optional<String> failure() {
    return Optional.ofNullable(error)
        .map(
            cause ->
                "Credentials \"%s\": Automatic rotation failure due to: %s"
                    .formatted(operation, cause));
  }
}
