package dev.trowel.core;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.core.internal.runtime.RuntimeOptions;
import dev.trowel.core.internal.runtime.Supervisor;
import dev.trowel.core.internal.runtime.WatchSettings;
import dev.trowel.core.model.OperationType;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A controller serves each change, or says that it is unhealthy. It is never healthy and deaf. */
class WatchFaultsTest extends Stage {
  private static final WatchSettings BRIEF =
      new WatchSettings(Duration.ofSeconds(1), Duration.ofMillis(500), Duration.ofMillis(500));

  @ParameterizedTest
  @EnumSource(names = {"GARBLE_WATCHES", "EXPIRE_WATCHES"})
  void aBrokenWatchAndThenAFailingListLoseNoChangeAndNoDeletion(Fault fault) {
    start();
    Infrastructure infrastructure = created();
    seed.faults().inject(Fault.SERVER_ERROR, request -> request.path().contains("?limit="));
    int before = seed.requests().size();

    seed.faults().disturbWatches(fault);
    await().until(() -> seed.requests().size() > before + 8);
    seed.delete(infrastructure);
    seed.faults().heal();

    seed.awaitGone(infrastructure);
  }

  @Test
  void anEventHandlerThatThrowsCostsOnlyThatEvent() {
    AtomicBoolean first = new AtomicBoolean(true);
    seed.start(
        builder()
            .eventFilter(
                (before, after, byDefault) -> {
                  checkState(!first.getAndSet(false), "a flaw in the filter");
                  return byDefault;
                })
            .build());
    Infrastructure infrastructure = create();

    seed.requestOperation(infrastructure, "reconcile");

    seed.awaitSucceeded(infrastructure, OperationType.CREATE);
    assertThat(first).isFalse();
  }

  @Test
  void aThrottledWatchWaitsAsLongAsItIsAskedToAndListsNothing() {
    start();
    Infrastructure infrastructure = created();
    int before = seed.requests().size();
    Predicate<ApiRequest> ours = request -> request.path().contains("/infrastructures?");
    List<Instant> refused = new CopyOnWriteArrayList<>();
    seed.faults()
        .inject(
            Fault.TOO_MANY_REQUESTS,
            request ->
                ours.test(request)
                    && request.isWatch()
                    && refused.size() < 2
                    && refused.add(Instant.now()));

    seed.faults().disturbWatches(Fault.CUT_WATCHES);
    await().until(() -> refused.size() == 2);
    reconciled(infrastructure);

    assertThat(refused.get(1)).isAfter(refused.get(0).plusSeconds(1));
    assertThat(seed.requests().stream().skip(before).filter(ours))
        .noneMatch(request -> request.path().contains("limit="));
  }

  /** A younger server takes the place of the first, with no failed request in between. */
  @Test
  @Tag("slow")
  void aServerThatWentBackInTimeIsListedAgain() {
    try (LocalApiServer restored = LocalApiServer.start()) {
      Gardenlet gardenlet = Gardenlet.forShoot(restored.client(), seed.shootName());
      Infrastructure request = gardenlet.create(Infrastructure.class, SPEC);
      Infrastructure later = create();
      while (Long.parseLong(seed.get(later).resourceVersion())
          < Long.parseLong(request.resourceVersion()) + 50) {
        seed.requestOperation(later, "reconcile");
      }
      Config second = Config.fromKubeconfig(seed.faults().kubeconfig(restored).toFile());
      AtomicBoolean replaced = new AtomicBoolean();
      Interceptor redirect =
          new Interceptor() {
            @Override
            public void before(BasicBuilder builder, HttpRequest sent, RequestTags tags) {
              if (replaced.get()) {
                builder.uri(
                    URI.create(
                        sent.uri()
                            .toString()
                            .replaceFirst("http://[^/]+/", second.getMasterUrl())));
                builder.setHeader("Authorization", "Bearer " + second.getAutoOAuthToken());
              }
            }
          };
      try (KubernetesClient client =
              new KubernetesClientBuilder()
                  .withConfig(
                      Config.fromKubeconfig(
                          seed.faults().kubeconfig(LocalApiServer.shared()).toFile()))
                  .withHttpClientBuilderConsumer(
                      http -> http.addOrReplaceInterceptor("redirect", redirect))
                  .build();
          RunningControllers running = Controllers.start(client, builder().build())) {
        seed.awaitSucceeded(later, OperationType.CREATE);

        replaced.set(true);
        seed.faults().disturbWatches(Fault.CUT_WATCHES);

        gardenlet.awaitSucceeded(request, OperationType.CREATE);
      }
    }
  }

  @Test
  @Tag("slow")
  void fiftyCutsLoseNoChange() {
    RunningControllers running = seed.start(builder().build());
    Infrastructure infrastructure = created();

    for (int cut = 0; cut < 50; cut++) {
      seed.faults().disturbWatches(Fault.CUT_WATCHES);
      seed.requestReconcile(infrastructure, "providerConfig: {cut: %d}".formatted(cut));
      seed.awaitSucceeded(infrastructure, OperationType.RECONCILE);
    }

    assertThat(calls).hasSize(51);
    await().until(running::isReady); // The last cut may have hit a watch that is not back yet.
  }

  @Test
  @Tag("slow")
  void watchesThatForwardNothingFailTheProbeWhileListsStillBringTheChanges() {
    try (KubernetesClient client = seed.faults().newClient(LocalApiServer.shared());
        Supervisor running = impatient(client)) {
      await().during(Duration.ofMillis(2500)).until(running::isReady);

      seed.faults().inject(Fault.FREEZE_WATCHES, ApiRequest::isWatch);
      await().until(() -> !running.isHealthy());
      created();
      assertThat(running.isHealthy()).isFalse();

      seed.faults().heal();
      await().until(running::isHealthy);
    }
  }

  @Test
  void anAnswerThatStallsAfterItsHeadersDoesNotHoldAWorkerForEver() {
    Config config =
        Config.fromKubeconfig(seed.faults().kubeconfig(LocalApiServer.shared()).toFile());
    config.setRequestTimeout(1000);
    seed.faults().injectAt(1, Fault.STALL_RESPONSE, labelled("Processing"));

    try (KubernetesClient client = new KubernetesClientBuilder().withConfig(config).build();
        RunningControllers running = Controllers.start(client, builder().build())) {
      created();
    }

    assertThat(calls).containsExactly("reconcile");
  }

  @Test
  @Tag("slow")
  void aServerThatRestartsIsServedAgainAndItsAbsenceIsIllHealth() {
    try (Supervisor running = impatient(seed.client())) {
      Infrastructure infrastructure = created();

      LocalApiServer.shared().restart(() -> await().until(() -> !running.isHealthy()));

      reconciled(infrastructure);
      await().until(running::isHealthy);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @Tag("slow")
  void oneMalformedClusterAmongTenAffectsNoOtherAndUnknownDataSurvives(boolean running) {
    if (running) {
      start();
    }
    seed.updateShoot("spec: {provider: {workers: none}}");
    Infrastructure malformed = create();
    Map<Gardenlet, Infrastructure> others = new HashMap<>();
    for (int i = 0; i < 9; i++) {
      Gardenlet other = seed.anotherShoot();
      other.updateShoot(
          "{spec: {ofTomorrow: 1}, status: {lastOperation: {type: Teleport, state: Musing}}}");
      others.put(other, other.create(Infrastructure.class, "{type: acme, ofTomorrow: 2}"));
    }
    if (!running) {
      start();
    }

    others.forEach(
        (other, infrastructure) ->
            assertThat(
                    other
                        .awaitSucceeded(infrastructure, OperationType.CREATE)
                        .field(Integer.class, "spec", "ofTomorrow"))
                .isEqualTo(infrastructure.field(Integer.class, "spec", "ofTomorrow")));
    // Gardener's own CRD drops the unknown field on creation, so the writes are checked too.
    assertThat(seed.requests())
        .filteredOn(request -> request.isWrite() && request.path().contains("/infrastructures/"))
        .isNotEmpty()
        .allMatch(request -> request.method().equals("PATCH") && !request.body().contains("spec"));
    assertThat(calls).isEmpty();

    seed.updateShoot("spec: {provider: {workers: []}}");
    seed.awaitSucceeded(malformed, OperationType.CREATE);
  }

  private Supervisor impatient(KubernetesClient client) {
    return Supervisor.start(
        client,
        replica -> {},
        builder().build()::install,
        RuntimeOptions.embedded(null).with(BRIEF));
  }
}
