package dev.trowel.maintenance.decision;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.core.version.Versions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Fills in the versions and images that the author of one Shoot left to the API server. */
final class Completion {
  private static final ResourceKind<Shoot> SHOOTS = ResourceKind.of(Shoot.class);

  /** Its capabilities rule out no image. */
  private static final CloudProfile.MachineType UNKNOWN_TYPE =
      new CloudProfile.MachineType("", null, Map.of());

  private final Shoot shoot;
  private final Profile profile;
  private final Instant now;
  private final List<String> assumptions = new ArrayList<>();

  Completion(Shoot shoot, Profile profile, Instant now) {
    this.shoot = shoot;
    this.profile = profile;
    this.now = now;
  }

  ServerForecast complete() {
    ObjectNode json = shoot.json();
    JsonNode workers = json.at("/spec/provider/workers");
    dropEmptyVersion(json.at("/spec/kubernetes"));
    workers.forEach(worker -> dropEmptyVersion(worker.at("/machine/image")));
    // Decoding comes first, so that a field of the wrong type is an error and is not overwritten.
    Shoot written = SHOOTS.read(json);
    List<ShootSpec.Pool> pools = ShootSpec.poolsOf(written);
    kubernetes(json, "/spec/kubernetes", "spec", ShootSpec.versionOf(written).orElse(null));
    int next = 0;
    for (int i = 0; i < workers.size(); i++) {
      if (workers.path(i) instanceof ObjectNode worker) {
        ShootSpec.Pool pool = pools.get(next++);
        String path = "spec.provider.workers[" + i + "]";
        if (pool.kubernetes().version() != null) {
          kubernetes(worker, "/kubernetes", path, pool.kubernetes().version());
        }
        image(worker, path + ".machine.image", pool);
      }
    }
    return new ServerForecast(assumptions.isEmpty() ? shoot : SHOOTS.read(json), assumptions);
  }

  private void kubernetes(
      ObjectNode owner, String pointer, String ownerPath, @Nullable SemanticVersion given) {
    if (isFull(given)) {
      return;
    }
    String path = ownerPath + ".kubernetes.version";
    Offer chosen =
        profile.kubernetesVersions().stream()
            .filter(offer -> offer.classAt(now).equals("supported") && matches(offer, given))
            .max(Offer.ORDER)
            .orElseThrow(() -> noMatch(path, "supported Kubernetes version" + within(given)));
    owner.withObject(pointer).put("version", chosen.version().text());
    assume(path, given, chosen);
  }

  private void image(ObjectNode worker, String path, ShootSpec.Pool pool) {
    String name = pool.machine().image().name();
    SemanticVersion given = pool.machine().image().version();
    if (!name.isEmpty() && isFull(given)) {
      return;
    }
    MachineFit fit =
        new MachineFit(
            profile.capabilities(),
            profile.machineType(pool.machine().type()).orElse(UNKNOWN_TYPE),
            pool);
    Profile.Image image =
        name.isEmpty()
            ? profile.images().stream()
                .filter(candidate -> candidate.versions().stream().anyMatch(fit::hasArchitecture))
                .findFirst()
                .orElseThrow(() -> noMatch(path, "image for " + fit.architecture()))
            : profile
                .image(name)
                .orElseThrow(() -> noMatch(path + ".name", "image \"" + name + "\""));
    ObjectNode target = worker.withObject("/machine/image");
    if (name.isEmpty()) {
      target.put("name", image.name());
      assumptions.add(path + ".name is not given, and is taken as " + image.name());
    } else if (image.versions().stream().anyMatch(offer -> offer.version().equals(given))) {
      return;
    }
    if (!isFull(given)) {
      Offer chosen = imageVersion(image, fit, path + ".version");
      target.put("version", chosen.version().text());
      assume(path + ".version", given, chosen);
    }
  }

  private Offer imageVersion(Profile.Image image, MachineFit fit, String path) {
    SemanticVersion given = fit.pool().machine().image().version();
    boolean inPlace = fit.pool().updatesInPlace();
    String machine = fit.pool().machine().type();
    String updates = inPlace ? " and in-place updates" : "";
    String wanted =
        "version of %s%s that is no preview and fits the machine type \"%s\" (%s)%s"
            .formatted(image.name(), within(given), machine, fit.architecture(), updates);
    return image.versions().stream()
        .filter(offer -> matches(offer, given) && !offer.classAt(now).equals("preview"))
        .filter(offer -> fit.reasonAgainst(offer).isEmpty() && (!inPlace || offer.updatesInPlace()))
        .max(
            Comparator.comparing((Offer offer) -> !offer.classAt(now).equals("deprecated"))
                .thenComparing(Offer.ORDER))
        .orElseThrow(() -> noMatch(path, wanted));
  }

  private void assume(String path, @Nullable SemanticVersion given, Offer chosen) {
    String classification = chosen.classAt(now);
    assumptions.add(
        "%s is %s, and is taken as %s%s"
            .formatted(
                path,
                given == null ? "not given" : given,
                chosen.version(),
                Set.of("expired", "unavailable").contains(classification)
                    ? "; that is " + classification + ", so Gardener would not create this Shoot"
                    : ""));
  }

  private ExtensionException noMatch(String path, String wanted) {
    return new ExtensionException(
        "%s: %s: the profile %s has no %s".formatted(shoot, path, profile.name(), wanted));
  }

  private static boolean isFull(@Nullable SemanticVersion version) {
    return version != null && CharMatcher.is('.').countIn(version.text()) >= 2;
  }

  /** A short version with a suffix names no line, and so matches nothing. */
  private static boolean matches(Offer offer, @Nullable SemanticVersion line) {
    return line == null
        || (line.suffix().isEmpty() && Versions.compare(offer.version().text(), "=", line.text()));
  }

  private static String within(@Nullable SemanticVersion line) {
    return line == null ? "" : " in the line " + line;
  }

  private static void dropEmptyVersion(JsonNode holder) {
    if (holder instanceof ObjectNode object && "".equals(object.path("version").textValue())) {
      object.remove("version");
    }
  }
}
