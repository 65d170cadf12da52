package dev.trowel.components.secrets;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.resource.ApiObject;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Set;

/**
 * The state of the rotation of a shoot's or a garden's certificate authorities. A {@link
 * SecretsManager} needs it to rotate its own CAs in step. Immutable.
 */
public final class CaRotation {
  private static final CaRotation NONE = new CaRotation(0, false);

  /** In Unix seconds, or 0. */
  final long initiated;

  /**
   * Whether the old CAs are given up. They stay given up beyond the phase Completing, since a
   * migration can bring a deleted CA back from an earlier copy of the shoot's state.
   */
  final boolean retiresOldCas;

  private CaRotation(long initiated, boolean retiresOldCas) {
    this.initiated = initiated;
    this.retiresOldCas = retiresOldCas;
  }

  /** Returns the state in which no rotation has been asked for. */
  public static CaRotation none() {
    return NONE;
  }

  /**
   * Reads {@code status.credentials.rotation.certificateAuthorities} of a Shoot or a Garden.
   *
   * @throws ExtensionException if its {@code lastInitiationTime} is no time
   */
  public static CaRotation of(ApiObject shootOrGarden) {
    return shootOrGarden
        .field(ObjectNode.class, "status", "credentials", "rotation", "certificateAuthorities")
        .map(
            status ->
                new CaRotation(
                    initiation(shootOrGarden, status),
                    Set.of("Completing", "Completed").contains(status.path("phase").asText())))
        .orElse(NONE);
  }

  private static long initiation(ApiObject owner, ObjectNode status) {
    if (!status.hasNonNull("lastInitiationTime")) {
      return 0;
    }
    String time = status.path("lastInitiationTime").asText();
    try {
      return OffsetDateTime.parse(time).toEpochSecond();
    } catch (DateTimeParseException e) {
      throw new ExtensionException(
          "%s: status.credentials.rotation.certificateAuthorities.lastInitiationTime \"%s\" is no RFC 3339 time"
              .formatted(owner, time),
          e);
    }
  }
}
