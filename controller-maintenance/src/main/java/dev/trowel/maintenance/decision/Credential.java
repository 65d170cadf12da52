package dev.trowel.maintenance.decision;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.internal.shared.time.Durations;
import dev.trowel.core.model.Shoot;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The credentials that maintenance can rotate, in the order in which they are reported. */
enum Credential {
  SSH("sshKeypair", "rotate-ssh-keypair", "SSH keypair rotation started", "SSH keypair"),
  OBSERVABILITY(
      "observability",
      "rotate-observability-credentials",
      "Observability passwords rotation started",
      "observability passwords"),
  ETCD_KEY(
      "etcdEncryptionKey",
      "rotate-etcd-encryption-key",
      "ETCD Encryption key rotation started",
      "etcd encryption key");

  private record Period(Duration length) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    Period(String text) {
      this(Durations.parse(text));
    }
  }

  private final String key;
  private final String operation;
  private final String started;
  private final String subject;

  Credential(String key, String operation, String started, String subject) {
    this.key = key;
    this.operation = operation;
    this.started = started;
    this.subject = subject;
  }

  /** The rotations that are due. */
  static List<Rotation> due(Shoot shoot, Instant now) {
    if (shoot.field(JsonNode.class, "spec", "maintenance", "autoRotation").isEmpty()) {
      return List.of();
    }
    return Stream.of(values())
        .filter(credential -> credential.isDue(shoot, now) && credential.applies(shoot))
        .map(credential -> credential.rotate(shoot))
        .toList();
  }

  private boolean isDue(Shoot shoot, Instant now) {
    Optional<Duration> period =
        shoot
            .field(
                Period.class,
                "spec",
                "maintenance",
                "autoRotation",
                "credentials",
                key,
                "rotationPeriod")
            .map(Period::length)
            .filter(length -> !length.isZero());
    // A manifest that was never created has neither time, and its credentials would be new.
    Instant since =
        shoot
            .field(Instant.class, "status", "credentials", "rotation", key, "lastCompletionTime")
            .or(() -> shoot.field(Instant.class, "metadata", "creationTimestamp"))
            .orElse(now);
    return period.isPresent() && since.plus(period.get()).isBefore(now);
  }

  private boolean applies(Shoot shoot) {
    return switch (this) {
      case SSH ->
          !shoot.workers().isEmpty()
              && shoot
                  .field(
                      Boolean.class, "spec", "provider", "workersSettings", "sshAccess", "enabled")
                  .orElse(true);
      case OBSERVABILITY -> true;
      case ETCD_KEY -> !shoot.field(Boolean.class, "spec", "hibernation", "enabled").orElse(false);
    };
  }

  private Rotation rotate(Shoot shoot) {
    String phase =
        shoot.field(String.class, "status", "credentials", "rotation", key, "phase").orElse("");
    if (this == ETCD_KEY && !phase.isEmpty() && !phase.equals("Completed")) {
      return new Rotation(
          operation,
          "Automatic rotation failed",
          "ETCD encryption key rotation is already in progress",
          "Could not start ETCD encryption key rotation");
    }
    return new Rotation(
        operation, started, "Automatic rotation of " + subject + " configured", null);
  }
}
