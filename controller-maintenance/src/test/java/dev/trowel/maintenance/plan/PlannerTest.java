package dev.trowel.maintenance.plan;

import static dev.trowel.maintenance.Samples.NOW;
import static dev.trowel.maintenance.Samples.decode;
import static dev.trowel.maintenance.Samples.kubernetes;
import static dev.trowel.maintenance.Samples.profileJson;
import static dev.trowel.maintenance.Samples.shoot;
import static dev.trowel.maintenance.Samples.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.maintenance.decision.Maintenance;
import dev.trowel.maintenance.decision.MaintenanceDecision;
import dev.trowel.maintenance.decision.NamespacedCloudProfile;
import dev.trowel.maintenance.decision.Profile;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest {
  private static final CloudProfile PROFILE =
      decode(
          CloudProfile.class,
          profileJson(
              kubernetes(
                  """
                  {version: 1.30.1, expirationDate: "2030-07-01T22:00:00Z"}, {version: 1.31.4, expirationDate: "2030-01-01T00:00:00Z"}, {version: 1.32.0, expirationDate: "2030-09-01T12:00:00Z"}\
                  """)));

  private final Map<ObjectKey, NamespacedCloudProfile> namespaced = new HashMap<>();
  private final Planner planner =
      Planner.of(
          Maintenance.standard(),
          Profiles.from(
              name -> Optional.of(PROFILE).filter(profile -> name.equals("p")),
              key -> Optional.ofNullable(namespaced.get(key))));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2030-06-01T12:00:00Z | {} | 2030-06-01T22:00:00Z",
        "2030-06-01T22:10:00Z | {} | 2030-06-01T22:10:00Z",
        "2030-06-01T22:50:00Z | {} | 2030-06-02T22:00:00Z",
        "2030-06-01T22:00:00Z | status: {lastMaintenance: {state: Failed, triggeredTime:"
            + " '2030-06-01T22:00:00Z'}} | 2030-06-02T22:00:00Z",
        "2030-06-01T22:10:00Z | status: {lastMaintenance: {state: Processing, triggeredTime:"
            + " '2030-06-01T22:05:00Z'}} | 2030-06-01T22:10:00Z",
        "2030-06-01T22:10:00Z | metadata: {annotations: {trowel.dev/maintenance-applied:"
            + " '2030-06-01T22:05:00.123456789Z'}} | 2030-06-02T22:00:00Z",
        "2030-06-01T12:00:00Z | metadata: {annotations: {gardener.cloud/operation: 'a; maintain'}}"
            + " | 2030-06-01T12:00:00Z"
      })
  void theNextRunIsAtItsEarliestStart(Instant at, String patch, Instant run) {
    assertThat(((ShootPlan.Scheduled) planner.plan(shoot(patch), at)).next().time()).isEqualTo(run);
  }

  @Test
  void theNightsArePlayedOneStepEachAndARepeatingFailureIsListedOnce() {
    var plan = (ShootPlan.Scheduled) planner.plan(shoot(), NOW, Instant.MAX);

    assertThat(plan.next().report()).isEmpty();
    assertThat(plan.upgrades())
        .extracting(
            upgrade ->
                upgrade.time()
                    + " "
                    + upgrade.update().to()
                    + (upgrade.update().error() == null ? "" : " fails"))
        .containsExactly(
            "2030-07-02T22:00:00Z 1.31.4",
            "2030-07-03T22:00:00Z 1.32.0",
            "2030-09-01T22:00:00Z 1.32.0 fails");
    assertThat(
            ((ShootPlan.Scheduled)
                    planner.plan(shoot(), NOW, Instant.parse("2030-07-03T21:59:59Z")))
                .upgrades())
        .hasSize(1);
  }

  @Test
  void skippingQuietNightsGivesWhatPlayingEachOneDoes() {
    List<ShootPlan.Upgrade> nightly = new ArrayList<>();
    Shoot shoot = shoot();
    for (int night = 0; night < 60; night++) {
      MaintenanceDecision run =
          Maintenance.standard()
              .decide(
                  shoot,
                  Profile.of(PROFILE),
                  Instant.parse("2030-06-02T22:00:00Z").plus(Duration.ofDays(night)));
      run.updates().forEach(update -> nightly.add(new ShootPlan.Upgrade(run.time(), update)));
      shoot = run.shootAfter();
    }

    assertThat(
            ((ShootPlan.Scheduled) planner.plan(shoot(), NOW, NOW.plus(Duration.ofDays(60))))
                .upgrades())
        .isNotEmpty()
        .isEqualTo(nightly);
  }

  @Test
  void aNamespacedProfileCountsAsGardenerHasMergedIt() {
    Shoot shoot =
        shoot(
            "spec: {cloudProfileName: p, cloudProfile: {kind: NamespacedCloudProfile, name: own}}");
    ObjectKey key = new ObjectKey("garden-p", "own");
    String own =
        "{metadata: {name: own, namespace: garden-p}, spec: {kubernetes: {versions: [{version:"
            + " 1.30.9}]}}, status: {cloudProfileSpec: {kubernetes: {versions: %s}}}}";

    namespaced.put(key, decode(NamespacedCloudProfile.class, yaml(own.formatted("null"))));
    assertThat(((ShootPlan.Unplannable) planner.plan(shoot, NOW)).cause())
        .contains("NamespacedCloudProfile garden-p/own: status.cloudProfileSpec");

    namespaced.put(
        key, decode(NamespacedCloudProfile.class, yaml(own.formatted("[{version: 1.30.7}]"))));
    assertThat(((ShootPlan.Scheduled) planner.plan(shoot, NOW)).next().kubernetesVersion())
        .isEqualTo("1.30.7");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "cloudProfile: null | spec.cloudProfile.name: Required value",
        "cloudProfile: {kind: Other} | spec.cloudProfile.kind: \"Other\" is neither",
        "cloudProfile: null, cloudProfileName: q | CloudProfile q was not found",
        "maintenance: {timeWindow: {begin: late}} | spec.maintenance.timeWindow.begin",
        "kubernetes: null | spec.kubernetes.version: Required value"
      })
  void aShootThatCannotBePlannedGetsItsCause(String spec, String cause) {
    assertThat(((ShootPlan.Unplannable) planner.plan(shoot("spec: {" + spec + "}"), NOW)).cause())
        .startsWith("Shoot garden-p/s: ")
        .contains(cause);
  }
}
