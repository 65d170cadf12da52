package dev.trowel.seed;

import static dev.trowel.seed.Landscape.BACKUP;
import static dev.trowel.seed.Landscape.CORE;
import static dev.trowel.seed.Landscape.MAPS;
import static dev.trowel.seed.Landscape.PRIORITIES;
import static dev.trowel.seed.Landscape.delete;
import static dev.trowel.seed.Landscape.eventually;
import static dev.trowel.seed.Landscape.get;
import static dev.trowel.seed.Landscape.patch;
import static dev.trowel.seed.Landscape.post;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SeedDeletionTest extends LandscapeTest {
  private static final String SHOOTS = CORE + "namespaces/default/shoots";
  private static final String SECRETS = "/api/v1/namespaces/default/secrets";

  private void awaitBlockedTwice(String by) {
    eventually(
        () ->
            assertThat(land.events())
                .anySatisfy(
                    event -> {
                      assertThat(event.path("message").asText())
                          .isEqualTo(
                              "Can't delete Seed, because the following objects are still"
                                  + " referencing it: "
                                  + by);
                      assertThat(event.path("reason").asText()).isEqualTo("ResourceReferenced");
                      assertThat(
                              Math.max(
                                  event.path("count").asInt(), event.at("/series/count").asInt()))
                          .isGreaterThan(1);
                    }));
    assertThat(land.seed().at("/metadata/finalizers").toString()).isEqualTo("[\"gardener\"]");
  }

  private void createShoot(String spec) {
    post(
        land.garden,
        SHOOTS,
        "{apiVersion: core.gardener.cloud/v1beta1, kind: Shoot, metadata: {name: %s}, spec: {%s}}"
            .formatted(land.name, spec));
  }

  @Test
  void itWaitsForAShootThenForTheBucketThenFinishes() throws IOException {
    land.create(BACKUP);
    land.pass(with(maps("app", "one")));
    String bucket = land.bucketPath();
    patch(land.garden, bucket, "{metadata: {finalizers: [example.com/cloud]}}");
    JsonNode untouched = get(land.garden, bucket);
    createShoot("seedName: " + land.name);

    delete(land.garden, land.path());
    awaitBlockedTwice("Shoots=[default/" + land.name + "]");
    assertThat(get(land.garden, bucket)).isEqualTo(untouched);

    delete(land.garden, SHOOTS + "/" + land.name);
    eventually(
        () ->
            assertThat(get(land.garden, bucket).path("metadata").has("deletionTimestamp"))
                .isTrue());
    awaitBlockedTwice("BackupBuckets=[" + untouched.at("/metadata/name").asText() + "]");
    assertThat(land.owned()).containsKey(MAPS + "/one");

    patch(land.garden, bucket, "{metadata: {finalizers: null}}");
    land.awaitGone();
    assertThat(Landscape.find(land.garden, bucket)).isEmpty();
    assertThat(land.testkit.requests())
        .filteredOn(
            request -> request.method().equals("POST") && request.path().contains("backupbuckets"))
        .hasSize(1);
    assertThat(land.owned()).isEmpty();
    assertThat(
            Landscape.find(
                land.cluster,
                "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/infrastructures.extensions.gardener.cloud"))
        .isPresent();
  }

  @Test
  void aHeldBucketIsLookedAtOnlyOncePerPeriod() {
    land.create(BACKUP);
    land.pass(land.controller());
    patch(land.garden, land.bucketPath(), "{metadata: {finalizers: [example.com/cloud]}}");
    land.testkit.stop();
    delete(land.garden, land.path());

    land.start(land.controller().blockedPeriods(Duration.ofMillis(1), Duration.ofHours(1)));

    await()
        .during(Duration.ofMillis(500))
        .untilAsserted(
            () ->
                assertThat(land.testkit.requests())
                    .filteredOn(request -> request.path().contains("backupbuckets?"))
                    .hasSize(1));
  }

  @Test
  @Tag("slow")
  void aGardenletsIdentityFindsItsShootsByLabel() {
    land.create("");
    land.pass(land.controller());
    createShoot("seedName: " + land.name);
    patch(
        land.garden,
        SHOOTS + "/" + land.name,
        "{metadata: {labels: {name.seed.gardener.cloud/%s: 'true'}}}".formatted(land.name));
    land.refuse(request -> request.path().contains("/shoots?"));

    delete(land.garden, land.path());
    land.awaitError("refused");

    land.refuse(
        request ->
            request.path().contains("/shoots?") && !request.path().contains("labelSelector"));
    awaitBlockedTwice("Shoots=[default/" + land.name + "]");
  }

  @Test
  void whatIsMarkedToStayOrHasLostOurLabelOutlivesTheSeed() throws IOException {
    land.create("");
    land.pass(with(maps("app", "kept", "taken")));
    patch(land.cluster, MAPS + "/kept", "{metadata: {annotations: {trowel.dev/keep: 'true'}}}");
    patch(land.cluster, MAPS + "/taken", "{metadata: {labels: null}}");

    delete(land.garden, land.path());
    land.awaitGone();

    assertThat(land.owned()).containsOnlyKeys(MAPS + "/kept");
    assertThat(Landscape.find(land.cluster, MAPS + "/taken")).isPresent();
  }

  @Test
  @Tag("slow")
  void aShootThatMovesAwayBlocksAndIsNamedWithoutClusterOrNamespace() {
    land.createSeed(land.name, "");
    patch(land.garden, land.path(), "{metadata: {finalizers: [gardener]}}");
    createShoot("seedName: elsewhere");
    patch(
        land.garden,
        SHOOTS + "/" + land.name + "/status",
        "{status: {seedName: %s}}".formatted(land.name));
    delete(land.garden, land.path());
    land.refuse(request -> request.path().equals("/version"));
    land.start(land.controller());
    awaitBlockedTwice("Shoots=[default/" + land.name + "]");

    delete(land.garden, SHOOTS + "/" + land.name);
    eventually(
        () ->
            assertThat(land.condition("Bootstrapped"))
                .startsWith("False | DebootstrapFailed | Failed to delete Seed Cluster ("));

    land.refuse(request -> false);
    land.awaitGone();
  }

  @Test
  void installationsStopTheTeardownAfterTheUsersManifests() throws IOException {
    land.create("");
    land.pass(with(maps("app", "one")));
    post(
        land.garden,
        CORE + "controllerinstallations",
        "{apiVersion: core.gardener.cloud/v1beta1, kind: ControllerInstallation, metadata: {name: %1$s}, spec: {seedRef: {name: %1$s}}}"
            .formatted(land.name));

    delete(land.garden, land.path());
    land.awaitError("ControllerInstallations=[" + land.name + "]");
    assertThat(land.owned())
        .doesNotContainKey(MAPS + "/one")
        .containsKey(PRIORITIES + "/gardener-system-100");

    delete(land.garden, CORE + "controllerinstallations/" + land.name);
    land.awaitGone();
  }

  @Test
  void aSharedSecretIsReleasedByTheLastSeedToLeaveIt() {
    String other = land.name + "-other";
    String reference = "secretRef: {namespace: default, name: %s}".formatted(land.name);
    Supplier<String> finalizers =
        () -> get(land.garden, SECRETS + "/" + land.name).at("/metadata/finalizers").toString();
    post(land.garden, SECRETS, "{metadata: {name: %s}}".formatted(land.name));
    land.create(reference);
    land.pass(land.controller());
    land.createSeed(other, reference);

    delete(land.garden, land.path());
    land.awaitGone();
    assertThat(finalizers.get()).isEqualTo("[\"gardener.cloud/gardener\"]");

    land.create(reference);
    land.awaitSuccess();
    delete(land.garden, CORE + "seeds/" + other);
    patch(land.garden, land.path(), "{spec: {secretRef: null}}");
    eventually(() -> assertThat(finalizers.get()).isEmpty());
  }
}
