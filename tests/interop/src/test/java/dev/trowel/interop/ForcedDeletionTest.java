package dev.trowel.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.interop.landscape.Accounts;
import dev.trowel.interop.landscape.Kind;
import dev.trowel.interop.landscape.SeedNetwork;
import dev.trowel.testkit.internal.Yaml;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A Shoot whose credentials no longer work can be deleted only by force. */
@ExtendWith(OneAtATime.class)
class ForcedDeletionTest {
  private final ShootStory story = new ShootStory("forced", "revoked");
  private final Cloud cloud = story.cloud;

  @Test
  void itsVmAndNetworkStayAndItsRecordsGo() {
    try (story) {
      story.step("create", this::create);
      story.step("delete by force", this::deleteByForce);
    }
  }

  private void create() {
    Accounts.openForProject(story.garden, cloud.account());
    story.create(SeedNetwork.SOUTH, "descheduler");
    story.awaitSucceeded("Create");

    assertThat(cloud.dnsRecords()).isEqualTo(cloud.dnsRecordsFor(SeedNetwork.SOUTH));
  }

  /**
   * Gardener allows this only after an error with such a code. An ordinary deletion would take ten
   * minutes to report one, so the gardenlet is kept from starting it.
   */
  private void deleteByForce() {
    Accounts.setToken(cloud.account(), "another");
    story.garden.patch(
        story.shoot(), "metadata: {annotations: {shoot.gardener.cloud/ignore: 'true'}}");
    story.delete();
    story.garden.patchStatus(
        story.shoot(),
        Yaml.object(
            "lastErrors: [{description: The token is revoked, codes:"
                + " [ERR_INFRA_UNAUTHENTICATED]}]"));

    story.garden.patch(
        story.shoot(),
        """
        metadata:
          annotations:
            shoot.gardener.cloud/ignore: null
            confirmation.gardener.cloud/force-deletion: "true"
        """);
    story.awaitGone();

    assertThat(story.seed().find(Kind.NAMESPACE, "", story.namespace)).isEmpty();
    assertThat(cloud.dnsRecords()).isEmpty();
    assertThat(cloud.networks()).hasSize(1);
    assertThat(cloud.vms()).hasSize(1);
  }
}
