package dev.trowel.maintenance.decision;

import static dev.trowel.maintenance.Samples.EXPIRED;
import static dev.trowel.maintenance.Samples.NOW;
import static dev.trowel.maintenance.Samples.auto;
import static dev.trowel.maintenance.Samples.image;
import static dev.trowel.maintenance.Samples.kubernetes;
import static dev.trowel.maintenance.Samples.pool;
import static dev.trowel.maintenance.Samples.pools;
import static dev.trowel.maintenance.Samples.profile;
import static dev.trowel.maintenance.Samples.shoot;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The Shoot has 1.30.1, it is 22:10, and Gardener may start a run until 22:45. */
class FurtherStepTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {version: 1.31.1}, {version: 1.32.1}                                                 | false
          {version: 1.31.1, expirationDate: "2020-01-01T00:00:00Z"}, {version: 1.32.1}         | true
          {version: 1.31.1, expirationDate: "2020-01-01T00:00:00Z"}                            | false
          {version: 1.31.1, expirationDate: "2030-06-01T22:45:00Z"}, {version: 1.32.1}         | true
          {version: 1.31.1, expirationDate: "2030-06-01T22:45:01Z"}, {version: 1.32.1}         | false
          {version: 1.31.1}, {version: 1.31.2, classification: preview}                        | false
          {version: 1.31.1}, {version: 1.31.2, lifecycle: [{classification: unavailable}]}     | true
          """)
  void gardenerCouldFollowWithWhatItWouldChooseAtAnyTimeInTheWindow(
      String versions, boolean follows) {
    Profile profile = profile(kubernetes(versions));

    MaintenanceDecision ours =
        Maintenance.standard().decide(shoot(auto(true, false)), profile, NOW);

    assertThat(ours.kubernetesVersion()).isEqualTo("1.31.1");
    assertThat(ours.leavesStepForGardener(profile)).isEqualTo(follows);
  }

  @Test
  void aMachineImagesStepCountsToo() {
    Profile profile =
        profile(
            image(
                "patch",
                "{version: 1.1.0, %s}, {version: 1.2.0, %<s}, {version: 1.3.0}"
                    .formatted(EXPIRED)));

    MaintenanceDecision first =
        Maintenance.standard().decide(shoot(pools(pool("a", "1.1.0"))), profile, NOW);
    MaintenanceDecision second = Maintenance.standard().decide(first.shootAfter(), profile, NOW);
    MaintenanceDecision third = Maintenance.standard().decide(second.shootAfter(), profile, NOW);

    assertThat(first.leavesStepForGardener(profile)).isTrue();
    assertThat(second.takesStep()).isTrue();
    assertThat(second.leavesStepForGardener(profile)).isFalse();
    assertThat(third.takesStep()).isFalse();
  }
}
