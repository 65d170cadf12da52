package dev.trowel.maintenance.decision;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.version.Versions;
import dev.trowel.maintenance.decision.MaintenanceDecision.PassedOver;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the versions of one Shoot: the control plane, then its pools' Kubernetes, then their
 * images.
 */
final class VersionUpdates {
  private static final String NOT_OFFERED = "Version does not exist in CloudProfile";

  /** One component's outcome. The explanation is worked out only if someone asks. */
  record Step(
      SemanticVersion after, Optional<Update> update, Supplier<Stream<PassedOver>> passedOver) {}

  private final ShootSpec shoot;
  private final Profile profile;
  private final Instant now;
  private final List<Step> steps = new ArrayList<>();

  private VersionUpdates(ShootSpec shoot, Profile profile, Instant now) {
    this.shoot = shoot;
    this.profile = profile;
    this.now = now;
  }

  /** Chooses, and writes the new versions into a copy of the spec. */
  static List<Step> apply(ShootSpec shoot, Profile profile, Instant now, ObjectNode spec) {
    VersionUpdates updates = new VersionUpdates(shoot, profile, now);
    SemanticVersion controlPlane =
        updates.take(
            updates.kubernetes(VersionedPart.CONTROL_PLANE, shoot.version(), null),
            spec.path("kubernetes"));
    List<JsonNode> workers =
        spec.at("/provider/workers").valueStream().filter(JsonNode::isObject).toList();
    List<SemanticVersion> kubelets = new ArrayList<>();
    for (int i = 0; i < workers.size(); i++) {
      ShootSpec.Pool pool = shoot.pools().get(i);
      SemanticVersion own = pool.kubernetes().version();
      kubelets.add(
          own == null
              ? controlPlane
              : updates.take(
                  updates.kubernetes(new VersionedPart(pool.name(), null), own, controlPlane),
                  workers.get(i).path("kubernetes")));
    }
    for (int i = 0; i < workers.size(); i++) {
      ShootSpec.Pool pool = shoot.pools().get(i);
      SemanticVersion image = pool.machine().image().version();
      if (image != null) { // A manifest may leave it to the API server.
        updates.take(
            updates.image(pool, image, kubelets.get(i)), workers.get(i).at("/machine/image"));
      }
    }
    return updates.steps;
  }

  @CanIgnoreReturnValue
  private SemanticVersion take(Step step, JsonNode holder) {
    steps.add(step);
    ((ObjectNode) holder).put("version", step.after().text());
    return step.after();
  }

  private Step kubernetes(
      VersionedPart component, SemanticVersion current, @Nullable SemanticVersion cap) {
    List<Offer> offers = profile.kubernetesVersions();
    // A short version such as 1.33 stands for the highest of its patches.
    Stream<Offer> patches =
        offers.stream().filter(it -> Versions.compare(it.version().text(), "=", current.text()));
    Optional<Offer> entry =
        Offers.of(current, offers).findFirst().or(() -> patches.max(Offer.ORDER));
    Choice choice =
        new Choice(
            current,
            entry,
            offers,
            offer -> true,
            Strategy.PATCH,
            false,
            shoot.updatesKubernetes(),
            now);
    SemanticVersion wanted = choice.target().orElse(current);
    boolean capped = cap != null && wanted.isAbove(cap) && wanted.isAbove(current);
    SemanticVersion after =
        capped ? Collections.max(List.of(current, requireNonNull(cap))) : wanted;
    String reason =
        switch (choice.cause()) {
          case NOT_OFFERED -> NOT_OFFERED;
          case EXPIRED -> "Kubernetes version expired - force update required";
          case AUTOMATIC, NONE -> "Automatic update of Kubernetes version configured";
        };
    String error =
        "could not determine higher suitable version than \"%s\": %s"
            .formatted(current, noSuitableVersion(current));
    Function<Offer, Optional<String>> reasonAgainst =
        offer -> {
          if (capped && offer.version().equals(wanted)) {
            return Optional.of("above the control plane's version " + cap);
          }
          return offer.version().equals(after) ? Optional.empty() : choice.reasonAgainst(offer);
        };
    Optional<Update> update = update(component, current, after, choice, reason, error);
    return new Step(after, update, () -> explain(component, offers, reasonAgainst));
  }

  private Step image(ShootSpec.Pool pool, SemanticVersion current, SemanticVersion newKubelet) {
    VersionedPart component = new VersionedPart(pool.name(), pool.machine().image().name());
    Optional<CloudProfile.MachineType> machine = profile.machineType(pool.machine().type());
    Optional<Profile.Image> image = profile.image(pool.machine().image().name());
    if (machine.isEmpty() || image.isEmpty()) {
      String error =
          machine.isEmpty()
              ? "machine type \"%s\" of worker \"%s\" does not exist in cloudprofile"
                  .formatted(pool.machine().type(), pool.name())
              : "no machineImage with name \"%s\" (specified in shoot) could be found in the cloudProfile \"%s\""
                  .formatted(component.image(), profile.name());
      return new Step(
          current,
          Optional.of(
              new Update(component, current.text(), current.text(), true, NOT_OFFERED, error)),
          Stream::empty);
    }
    Function<SemanticVersion, Step> withKubelet =
        kubelet ->
            image(
                component,
                image.get(),
                new ImageFilter(
                    new MachineFit(profile.capabilities(), machine.get(), pool), current, kubelet));
    Step step = withKubelet.apply(shoot.kubeletOf(pool));
    // The API server would refuse the whole run, night after night, for an image that cannot take
    // the new kubelet.
    boolean refused =
        Offers.of(step.after(), image.get().versions())
            .anyMatch(offer -> !offer.allowsKubelet(newKubelet));
    return refused ? withKubelet.apply(newKubelet) : step;
  }

  private Step image(VersionedPart component, Profile.Image image, ImageFilter filter) {
    SemanticVersion current = filter.image();
    Strategy strategy = image.updateStrategy();
    Predicate<Offer> usable = offer -> filter.reasonAgainst(offer).isEmpty();
    Choice choice =
        new Choice(
            current,
            Offers.of(current, image.versions()).filter(usable).findFirst(),
            image.versions(),
            usable,
            strategy,
            true,
            shoot.updatesImages(),
            now);
    String reason =
        switch (choice.cause()) {
          case NOT_OFFERED -> NOT_OFFERED;
          case EXPIRED ->
              "Machine image version expired - force update required (image update strategy: "
                  + strategy
                  + ")";
          case AUTOMATIC, NONE ->
              "Automatic update of the machine image version is configured (image update strategy: "
                  + strategy
                  + ")";
        };
    String error =
        "failed to update machine image \"%s\": failed to determine the target version for maintenance of machine image \"%s\" with strategy \"%s\": %s"
            .formatted(
                component.image(),
                image.name(),
                strategy,
                strategy == Strategy.MAJOR
                    ? endOfLife(image, current)
                    : noSuitableVersion(current));
    SemanticVersion after = choice.target().orElse(current);
    Function<Offer, Optional<String>> reasonAgainst =
        offer -> filter.reasonAgainst(offer).or(() -> choice.reasonAgainst(offer));
    Optional<Update> update = update(component, current, after, choice, reason, error);
    return new Step(after, update, () -> explain(component, image.versions(), reasonAgainst));
  }

  private static Optional<Update> update(
      VersionedPart component,
      SemanticVersion from,
      SemanticVersion to,
      Choice choice,
      String reason,
      String errorIfNone) {
    if (choice.target().isEmpty() && !choice.isForced()) {
      return Optional.empty();
    }
    return Optional.of(
        new Update(
            component,
            from.text(),
            to.text(),
            choice.isForced(),
            reason,
            choice.target().isEmpty() ? errorIfNone : null));
  }

  private static Stream<PassedOver> explain(
      VersionedPart component,
      List<Offer> offers,
      Function<Offer, Optional<String>> reasonAgainst) {
    return offers.stream()
        .sorted(Offer.ORDER.reversed())
        .flatMap(
            offer ->
                reasonAgainst
                    .apply(offer)
                    .map(rule -> new PassedOver(component, offer.version().text(), rule))
                    .stream());
  }

  private static String noSuitableVersion(SemanticVersion current) {
    return "cannot perform forceful update of expired version \""
        + current
        + "\". No suitable version found in CloudProfile - this is most likely a misconfiguration"
        + " of the CloudProfile";
  }

  private static String endOfLife(Profile.Image image, SemanticVersion current) {
    return "failed to determine version for forceful update: either the machine image \""
        + image.name()
        + "\" is reaching end of life and migration to another machine image is required or there"
        + " is a misconfiguration in the CloudProfile. If it is the latter, make sure the machine"
        + " image in the CloudProfile has at least one version that is not expired, not in preview"
        + " and greater or equal to the current Shoot image version \""
        + current
        + "\"";
  }
}
