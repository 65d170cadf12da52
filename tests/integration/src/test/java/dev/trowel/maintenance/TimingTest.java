package dev.trowel.maintenance;

import static dev.trowel.maintenance.Samples.NOW;
import static dev.trowel.maintenance.Samples.kubernetes;
import static dev.trowel.maintenance.Samples.profileJson;
import static dev.trowel.maintenance.Samples.shoot;
import static dev.trowel.maintenance.Samples.yaml;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.client.Source;
import dev.trowel.core.client.Writer;
import dev.trowel.core.internal.runtime.RuntimeOptions;
import dev.trowel.core.internal.runtime.Supervisor;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.maintenance.decision.LastMaintenance;
import dev.trowel.maintenance.decision.NamespacedCloudProfile;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimingTest extends Orchard {
  /** Draws the very begin of each window. */
  private static final RandomGenerator EARLIEST = () -> 0;

  @Test
  void nothingIsSentBeforeTheWindowAndTheTimerFiresInIt() {
    setTime(NOON);
    Shoot shoot = create("s");
    seed.start(builder().random(EARLIEST).build());
    settle();
    assertThat(requests(shoot)).isEmpty();

    setTime(Instant.parse("2030-06-01T22:59:58Z"));
    patch(shoot, "spec: {maintenance: {timeWindow: {begin: 230000+0000, end: 235900+0000}}}");

    assertThat(awaitReport(shoot, OperationState.SUCCEEDED).triggeredTime())
        .isAfterOrEqualTo(Instant.parse("2030-06-01T23:00:00Z"));
  }

  @Test
  void theTimerIsCountedFromTheEndOfTheRun() {
    Shoot shoot = create("s");
    before(shoot, "Succeeded", () -> setTime(Instant.parse("2030-06-02T21:59:59.500Z")));

    seed.start(builder().random(EARLIEST).build());

    await().until(() -> version(shoot).equals("1.32.1"));
  }

  @Test
  @Tag("slow")
  void maintainRunsAtAnyTimeAndEachTimeThatItAppears() {
    setTime(NOON);
    Shoot shoot = create("s");
    start();

    for (String next : List.of("1.31.1", "1.32.1")) {
      patch(shoot, MAINTAIN);
      await().until(() -> version(shoot).equals(next));
    }
    settle();

    assertThat(version(shoot)).isEqualTo("1.32.1");
    assertThat(Annotations.operation(get(shoot))).contains("reconcile");
  }

  @Test
  void neitherARestartNorAnEditedWindowBringsASecondStep() {
    Shoot shoot = create("s");
    Shoot quiet =
        create(
            "quiet",
            "spec: {kubernetes: {version: 1.36.0}, cloudProfile: {kind: NamespacedCloudProfile,"
                + " name: own}}");
    var own = ResourceKind.of(NamespacedCloudProfile.class);
    patch(
        own,
        api.create(own, seed.namespace(), yaml("metadata: {name: own}")).key(),
        Writer.Part.STATUS,
        yaml("status: {cloudProfileSpec: {kubernetes: {versions: [{version: 1.36.0}]}}}"));
    start();
    awaitReport(shoot, OperationState.SUCCEEDED);

    for (Shoot each : List.of(shoot, quiet)) {
      patch(
          each,
          "{metadata: {annotations: null}, spec: {maintenance: {timeWindow: {end: 233000+0000}}}}");
    }
    settle();
    assertThat(requests(quiet)).containsExactly("spec");
    seed.stop();
    start();
    settle();

    assertThat(version(shoot)).isEqualTo("1.31.1");
  }

  @Test
  @Tag("slow")
  void twoHundredShootsTakeOneStepEachAcrossAKillAndNoneOutsideTheWindow() {
    List<Shoot> shoots = IntStream.range(0, 200).parallel().mapToObj(i -> create("s" + i)).toList();
    Supplier<Map<String, Long>> versions =
        () ->
            api.list(Source.all(Shoot.class).in(seed.namespace()).labelled("!team"))
                .collect(
                    groupingBy(
                        shoot -> shoot.kubernetesVersion().orElseThrow(), Collectors.counting()));
    seed.faults().injectAt(301, Fault.STOP_BEFORE, request -> request.method().equals("PATCH"));
    seed.start(builder().workers(5).build());
    await().until(seed.faults()::isStopped);
    seed.stop();
    seed.faults().heal();
    Map<String, Long> afterTheKill = versions.get();
    assertThat(afterTheKill).containsOnlyKeys("1.30.1", "1.31.1");

    setTime(Instant.parse("2030-06-01T22:46:00Z"));
    AtomicInteger timers = new AtomicInteger();
    seed.start(builder().random(() -> timers.incrementAndGet()).build());
    settle();
    seed.stop();
    assertThat(versions.get()).isEqualTo(afterTheKill);
    assertThat(timers).hasValueGreaterThanOrEqualTo(shoots.size());

    setTime(NOW.plusSeconds(600));
    seed.start(builder().workers(5).build());
    await()
        .pollInterval(Duration.ofMillis(500))
        .atMost(Duration.ofSeconds(90))
        .until(
            () ->
                api.list(Source.all(Shoot.class).in(seed.namespace()))
                    .allMatch(
                        shoot ->
                            LastMaintenance.of(shoot)
                                .filter(last -> last.state().equals(OperationState.SUCCEEDED))
                                .isPresent()));
    assertThat(versions.get()).isEqualTo(Map.of("1.31.1", 200L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "spec: {seedName: null} | spec: {seedName: seed}",
        "metadata: {annotations: {shoot.gardener.cloud/ignore: 'True'}} | metadata: {annotations:"
            + " {shoot.gardener.cloud/ignore: 'no'}}",
        "spec: {maintenance: {timeWindow: {begin: late}}} | spec: {maintenance: {timeWindow:"
            + " {begin: 220000+0000}}}"
      })
  void aHoldOrABadWindowKeepsTheRequestUntilItEnds(String hold, String release) {
    setTime(NOON);
    Shoot shoot = create("s", MAINTAIN, hold);
    seed.start(builder().respectSyncPeriodOverwrite(true).build());
    settle();
    assertThat(requests(shoot)).isEmpty();

    patch(shoot, release);

    awaitReport(shoot, OperationState.SUCCEEDED);
  }

  @Test
  void whatIsOutOfScopeBeingDeletedOrMalformedIsNotWritten() {
    Shoot foreign = create("foreign", MAINTAIN);
    Shoot deleting =
        create("deleting", MAINTAIN, "metadata: {labels: {team: a}, finalizers: [gardener]}");
    Shoot malformed =
        create(
            "malformed",
            MAINTAIN,
            "{metadata: {labels: {team: a}}, spec: {provider: {workers: 7}}}");
    api.delete(deleting);

    seed.start(
        MaintenanceController.builder(
                MaintenanceScope.namespaces(seed.namespace(), "garden-empty")
                    .labelled("team in (a)"))
            .workers(1)
            .build());
    settle();

    assertThat(List.of(foreign, deleting, malformed))
        .allSatisfy(shoot -> assertThat(requests(shoot)).isEmpty());
    assertThat(events(malformed))
        .first()
        .asString()
        .contains("MaintenanceError", "spec.provider.workers: must be a list");
  }

  @Test
  void aMissingProfileIsReportedAndRetriedWhileTheShootIsDue() {
    Shoot shoot = create("s", "spec: {cloudProfile: {name: %s}}".formatted(seed.namespace()));
    start();
    await()
        .untilAsserted(
            () ->
                assertThat(events(shoot))
                    .anyMatch(
                        event ->
                            event.startsWith(
                                    "Warning MaintenanceError [id] Could not initialize a new"
                                        + " operation: ")
                                && event.endsWith("was not found")));
    assertThat(requests(shoot)).isEmpty();

    api.create(
        ResourceKind.of(CloudProfile.class),
        "",
        profileJson(
            kubernetes("{version: 1.30.2}"), "metadata: {name: %s}".formatted(seed.namespace())));

    await().until(() -> version(shoot).equals("1.30.2"));
  }

  @Test
  void anObserverSendsOnlyReadsAndExportsWhatIsComing() {
    Shoot due = create("due");
    create("later", "spec: {maintenance: {timeWindow: {begin: 030000+0000, end: 040000+0000}}}");
    create("broken", "spec: {cloudProfile: null}");
    try (KubernetesClient client = seed.faults().newClient(LocalApiServer.shared());
        Supervisor observer =
            Supervisor.start(
                client,
                replica -> {},
                builder().observeOnly(true).clock(Clock.fixed(NOW, ZoneOffset.UTC)).build()
                    ::install,
                RuntimeOptions.embedded(null))) {
      Map<String, String> first =
          Map.of("component", "kubernetes", "from", "1.30.1", "to", "1.31.1");
      await()
          .untilAsserted(
              () ->
                  assertThat(readings(observer))
                      .contains(
                          new Reading("trowel_maintenance_shoots", Map.of("state", "due"), 1),
                          new Reading("trowel_maintenance_shoots", Map.of("state", "waiting"), 1),
                          new Reading(
                              "trowel_maintenance_shoots", Map.of("state", "unplannable"), 1),
                          new Reading("trowel_maintenance_forced_upgrades", first, 2),
                          new Reading("trowel_maintenance_forced_upgrade_seconds", first, 0)));

      api.delete(due);
      await()
          .untilAsserted(
              () ->
                  assertThat(readings(observer))
                      .contains(
                          new Reading(
                              "trowel_maintenance_forced_upgrade_seconds",
                              first,
                              Duration.ofMinutes(290).toSeconds())));

      patch(
          ResourceKind.of(CloudProfile.class),
          ObjectKey.clusterScoped(seed.shootName()),
          Writer.Part.MAIN,
          yaml(kubernetes("{version: 1.30.1}")));
      await()
          .untilAsserted(
              () ->
                  assertThat(readings(observer))
                      .extracting(Reading::name)
                      .containsOnly("trowel_maintenance_shoots"));
    }
    assertThat(seed.requests()).extracting(ApiRequest::method).containsOnly("GET");
  }

  private record Reading(String name, Map<String, String> labels, double value) {}

  private static List<Reading> readings(Supervisor observer) {
    List<Reading> readings = new ArrayList<>();
    observer.report((name, labels, value) -> readings.add(new Reading(name, labels, value)));
    return readings;
  }
}
