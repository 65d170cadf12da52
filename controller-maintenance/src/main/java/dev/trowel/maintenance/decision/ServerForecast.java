package dev.trowel.maintenance.decision;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.Shoot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Foresees what Gardener's API server does with the versions in a Shoot: the server completes short
 * versions, and refuses versions that do not go together. A preview needs this forecast; a
 * controller can ask the server.
 */
public final class ServerForecast {
  /** The number of minor versions by which a pool may trail the control plane. */
  private static final int MAX_SKEW = 3;

  private final Shoot shoot;
  private final List<String> assumptions;

  ServerForecast(Shoot shoot, List<String> assumptions) {
    this.shoot = shoot;
    this.assumptions = List.copyOf(assumptions);
  }

  /**
   * Completes the versions and images of a Shoot as if it were created at an instant. A Shoot with
   * a UID or a status has been admitted already, and stays as it is.
   *
   * @throws ExtensionException naming the field for which the profile has no match
   */
  public static ServerForecast of(Shoot shoot, Profile profile, Instant now) {
    return shoot.uid().isEmpty() && shoot.field(JsonNode.class, "status").isEmpty()
        ? new Completion(shoot, profile, now).complete()
        : new ServerForecast(shoot, List.of());
  }

  /** The Shoot with complete versions. */
  public Shoot shoot() {
    return shoot;
  }

  /** One sentence for each value that was completed. */
  public List<String> assumptions() {
    return assumptions;
  }

  /**
   * Foresees what the server makes of a decision. If the decision leaves a pool with an image that
   * cannot run its kubelet, or too far behind the control plane, the server refuses all of it:
   * nothing changes, and every result fails. Any other decision is returned as it is.
   */
  public static MaintenanceDecision outcomeOf(MaintenanceDecision decision, Profile profile) {
    if (decision.updates().isEmpty()) {
      return decision;
    }
    ShootSpec after = ShootSpec.of(decision.shootAfter());
    List<String> reasons = new ArrayList<>();
    for (ShootSpec.Pool pool : after.pools()) {
      SemanticVersion kubelet = after.kubeletOf(pool);
      if (kubelet.major() == after.version().major()
          && after.version().minor() - kubelet.minor() > MAX_SKEW) {
        reasons.add(
            "Kubernetes %s of worker pool \"%s\" is more than %d minor versions behind %s"
                .formatted(kubelet, pool.name(), MAX_SKEW, after.version()));
      }
      ShootSpec.Image image = pool.machine().image();
      Offer offer = offerOf(image, profile).orElse(null);
      if (offer != null && !offer.allowsKubelet(kubelet)) {
        String needed = offer.kubeletVersionConstraint();
        reasons.add(
            "machine image %s %s of worker pool \"%s\" needs a kubelet %s, not %s"
                .formatted(image.name(), offer.version(), pool.name(), needed, kubelet));
      }
    }
    return reasons.isEmpty() ? decision : decision.refused(String.join("; ", reasons));
  }

  private static Optional<Offer> offerOf(ShootSpec.Image image, Profile profile) {
    return profile.image(image.name()).stream()
        .flatMap(
            found ->
                Stream.ofNullable(image.version())
                    .flatMap(version -> Offers.of(version, found.versions())))
        .findFirst();
  }
}
