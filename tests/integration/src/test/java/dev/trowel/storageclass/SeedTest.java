package dev.trowel.storageclass;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.storageclass.plan.ClassOutcome;
import dev.trowel.storageclass.plan.MigrationReport;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** Shoots whose kubeconfigs point at the test's own API server, or at a port that never answers. */
class SeedTest extends Bench {
  private static final String RUNNING =
      "{spec: {provider: {type: acme}}, status: {lastOperation: {type: Reconcile, state:"
          + " Succeeded}}}";

  @Test
  void eachShootGetsAResultAndOnlyThoseThatAreReadyAreContacted() throws IOException {
    create(LIVE);
    String kubeconfig = Files.readString(LocalApiServer.shared().kubeconfig());
    Map<String, String> expected =
        new TreeMap<>(
            Map.of(
                shoot("{}", kubeconfig),
                "DONE ",
                shoot("spec: {hibernation: {enabled: true}}", kubeconfig),
                "TRY_LATER it is hibernated",
                shoot("status: {lastOperation: {type: Restore, state: Error}}", kubeconfig),
                "TRY_LATER its last operation is Restore/Error",
                shoot("spec: {provider: {workers: null}}", kubeconfig),
                "SKIPPED it has no workers",
                shoot("metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}", kubeconfig),
                "SKIPPED it is being deleted",
                shoot("spec: {hibernation: 7}", kubeconfig),
                "ERROR .*spec.shoot.spec.hibernation: must be an object",
                shoot("{}", kubeconfig.replaceAll("token: \".*\"", "token: ''")),
                "TRY_LATER .*has not been issued yet",
                shoot("{}", kubeconfig.replaceAll("token: \".*\"", "exec: {command: 'false'}")),
                "ERROR .*has exec.*"));
    shoot("spec: {provider: {type: other}}", kubeconfig);
    List<Integer> progress = new ArrayList<>();

    Map<String, MigrationReport> reports =
        SeedMigration.of(STANDARD, seed.client(), SeedShoots.all().ofProvider("acme"))
            .reportingTo((done, total) -> progress.add(total - done))
            .apply(DESIRED);

    assertThat(reports)
        .containsOnlyKeys(expected.keySet())
        .allSatisfy(
            (name, report) ->
                assertThat(report.status() + " " + report.reason()).matches(expected.get(name)));
    assertThat(progress).containsExactly(8, 7, 6, 5, 4, 3, 2, 1, 0);
    assertReplacedAndTidy();
  }

  @Test
  void aShootThatNeverAnswersDelaysNoOther() throws IOException {
    create(LIVE);
    String kubeconfig = Files.readString(LocalApiServer.shared().kubeconfig());
    CompletableFuture<Map<String, MigrationReport>> run;
    String silentShoot;
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      silentShoot =
          shoot(
              "metadata: {labels: {run: x}}",
              kubeconfig.replaceAll("127.0.0.1:\\d+", "127.0.0.1:" + silent.getLocalPort()));
      shoot("metadata: {labels: {run: x}}", kubeconfig);

      run =
          CompletableFuture.supplyAsync(
              () ->
                  SeedMigration.of(STANDARD, seed.client(), SeedShoots.all().labelled("run=x"))
                      .apply(DESIRED));

      await().ignoreExceptions().untilAsserted(this::assertReplacedAndTidy);
      assertThat(run).isNotDone();
    }
    assertThat(run.join().get(silentShoot).status()).isEqualTo(MigrationReport.Status.TRY_LATER);
  }

  @Test
  void aClassThatMayBeAbsentInOneShootKeepsOthersFromStarting() throws IOException {
    create(LIVE);
    // Neither of this journal's classes can be created.
    api.create(
        Journal.KIND,
        "kube-system",
        Journal.of(yaml("metadata: {name: lost}"), yaml("metadata: {name: lost}")));
    String kubeconfig = Files.readString(LocalApiServer.shared().kubeconfig());
    List<String> names = List.of(shoot("{}", kubeconfig), shoot("{}", kubeconfig));

    Map<String, MigrationReport> reports =
        SeedMigration.of(STANDARD, seed.client(), SeedShoots.all().named(names).atOnce(1))
            .apply(DESIRED);

    assertThat(reports.values())
        .hasSize(2)
        .allSatisfy(
            report ->
                assertThat(outcomes(report))
                    .containsExactly(ClassOutcome.INCOMPLETE, ClassOutcome.BLOCKED));
    assertThat(SeedShoots.all().veto("b", Set.of("a"))).contains("a class may be absent in a");
    assertThat(SeedShoots.all().veto("a", Set.of("a"))).isEmpty();
    assertThat(SeedShoots.all().keepGoingAfterIncomplete().veto("b", Set.of("a"))).isEmpty();
  }

  @Test
  void theControllerRepairsAShootAgainAndAgainAndWritesNothingInTheSeed() throws IOException {
    shoot("{}", Files.readString(LocalApiServer.shared().kubeconfig()));
    seed.start(
        StorageClassController.builder(() -> DESIRED)
            .syncPeriod(Duration.ofMillis(100))
            .onShoots(SeedShoots.all())
            .build());

    for (int round = 0; round < 2; round++) {
      await().until(() -> store.find("standard").isPresent());
      empty();
    }

    assertThat(seed.requests())
        .allMatch(
            request -> request.method().equals("GET") || request.path().contains("accessreviews"));
  }

  @Test
  void theControllerLeavesARolledBackClassAloneUntilTheInputChanges() {
    create(LIVE);
    AtomicReference<DesiredClasses> input =
        new AtomicReference<>(desired("parameters: {type: refused}"));
    AtomicInteger passes = new AtomicInteger();
    seed.faults()
        .inject(
            Fault.INVALID,
            request ->
                request.isWrite()
                    && request.path().contains("/storageclasses")
                    && request.body().contains("refused"));
    seed.start(
        StorageClassController.builder(
                () -> {
                  passes.incrementAndGet();
                  return input.get();
                })
            .syncPeriod(Duration.ofMillis(20))
            .build());
    await().until(() -> passes.get() > 4);
    assertThat(seed.requests())
        .filteredOn(
            request ->
                request.method().equals("DELETE")
                    && request.path().endsWith("/standard")
                    && !request.body().contains("dryRun"))
        .hasSize(1);

    input.set(DESIRED);

    await().ignoreExceptions().untilAsserted(this::assertReplacedAndTidy);
  }

  private String shoot(String patch, String kubeconfig) {
    Gardenlet shoot = seed.anotherShoot();
    shoot.updateShoot(RUNNING);
    shoot.updateShoot(patch);
    seed.client()
        .resource(
            new SecretBuilder()
                .withNewMetadata()
                .withName("gardener")
                .withNamespace(shoot.namespace())
                .endMetadata()
                .addToStringData("kubeconfig", kubeconfig)
                .build())
        .create();
    return shoot.namespace();
  }
}
