package dev.trowel.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.core.kubeconfig.Kubeconfig;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.OperationType;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** What {@link Controllers#builder} gives a host beyond the reconciles. */
class WholeExtensionTest extends Stage {
  private static final String HEARTBEAT = "gardener-extension-heartbeat";
  private static final String ELECTION = "provider-acme-leader-election";

  private final Deque<AutoCloseable> open = new ArrayDeque<>();
  @TempDir Path directory;

  @AfterEach
  void closeAll() throws Exception {
    while (!open.isEmpty()) {
      open.pop().close();
    }
  }

  @Test
  void inAPodOneOfTwoReplicasLeadsAndSendsTheHeartbeat() throws IOException {
    enterPod("127.0.0.1", seed.namespace());

    List<RunningControllers> replicas = List.of(start(replica()), start(replica()));

    created();
    await().until(() -> lease(HEARTBEAT) != null);
    assertThat(replicas).filteredOn(RunningControllers::isLeader).hasSize(1);
    assertThat(calls).containsExactly("reconcile");
    assertThat(holder("trowel-infrastructure-acme-leader-election")).isNotEmpty();
    assertThat(lease(HEARTBEAT).getSpec())
        .extracting("holderIdentity", "leaseDurationSeconds")
        .containsExactly("trowel-infrastructure-acme", 30);
  }

  @Test
  void aHostThatElectsItsOwnLeaderStillSendsTheHeartbeat() throws IOException {
    enterPod("127.0.0.1", seed.namespace());

    start(replica().name("provider-acme").withoutLeaderElection());

    await().until(() -> lease(HEARTBEAT) != null);
    assertThat(lease(ELECTION)).isNull();
  }

  @Test
  void aTestInAPodUsesNoLeaseOnItsOwnServer() throws IOException {
    enterPod("kubernetes.invalid", seed.namespace());

    start(replica());

    created();
    assertThat(seed.requests()).noneMatch(request -> request.path().contains("/leases"));
  }

  @Test
  void aPodThatDoesNotKnowItsNamespaceIsRefused() throws IOException {
    enterPod("127.0.0.1", seed.namespace());
    Files.delete(directory.resolve("namespace"));

    assertThatIllegalStateException()
        .isThrownBy(replica()::start)
        .withMessageContaining("pass it to namespace(");
  }

  @Test
  void eachHeartbeatIsOneRequestThatCreatesOrRenewsTheLease() {
    start(replica().name("provider-acme").heartbeat(seed.namespace(), Duration.ofSeconds(1)));

    String microseconds = ".*\"renewTime\":\"[-\\d]{10}T[:\\d]{8}\\.\\d{6}Z\".*";
    await()
        .untilAsserted(
            () ->
                assertThat(seed.requests())
                    .filteredOn(request -> request.path().contains("/leases"))
                    .allMatch(request -> request.body().matches(microseconds))
                    .extracting(ApiRequest::method)
                    .startsWith("PATCH", "PATCH"));
    assertThat(holder(HEARTBEAT)).isEqualTo("provider-acme");
  }

  @Test
  void aShutdownReleasesTheLeaseAndAStandbyDoesNot() {
    RunningControllers leader = start(electing());
    await().until(leader::isLeader);
    String first = holder(ELECTION);
    start(electing()).close();
    assertThat(holder(ELECTION)).isEqualTo(first);

    leader.close();

    assertThat(holder(ELECTION)).isNullOrEmpty();
    start(electing());
    created();
  }

  @Test
  void aReconcileThatOutlastsTheShutdownIsNamedAndKeepsTheLease() {
    CountDownLatch end = new CountDownLatch(1);
    open.push(end::countDown);
    on("reconcile", (infrastructure, context) -> Uninterruptibles.awaitUninterruptibly(end));
    List<String> log = new CopyOnWriteArrayList<>();
    listen("Supervisor", log::add);
    RunningControllers leader = start(electing().shutdownTimeout(Duration.ofMillis(200)));
    Infrastructure stuck = create();
    await().until(() -> !calls.isEmpty());

    leader.close();

    assertThat(holder(ELECTION)).isNotEmpty();
    assertThat(log).anyMatch(line -> line.endsWith("left running: infrastructure " + stuck.key()));
  }

  @Test
  @Tag("slow")
  void aShutdownEndsAlthoughTheLeaseCannotBeReached() {
    RunningControllers leader = start(electing());
    await().until(leader::isLeader);
    seed.faults().inject(Fault.HANG, request -> request.path().contains("/leases"));

    leader.close();

    assertThat(holder(ELECTION)).isNotEmpty();
  }

  @Test
  @Tag("slow")
  void theHostsRegistryHasTheMetricsOfTheControllersThatRunNow() {
    var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    Controller own =
        Controller.of(
            "own",
            List.of(),
            setup -> {
              setup.export(gauges -> gauges.set("greetings", Map.of("in", "en"), 4));
              setup.meters().count("calls_total", Map.of("code", "500"), 0);
              setup.meters().observe("latency_seconds", Map.of(), Duration.ofMillis(7));
            });
    start(electing().metrics(registry).workers("infrastructure", 2)).close();
    assertThat(registry.scrape()).doesNotContain("max_concurrent_reconciles{");

    start(electing().with(own).metrics(registry).workers("infrastructure", 3));
    created();

    await()
        .untilAsserted(
            () ->
                assertThat(registry.scrape())
                    .containsPattern(
                        "controller_runtime_reconcile_total\\{controller=\"infrastructure\","
                            + "result=\"success\"} [1-9]")
                    .contains(
                        "max_concurrent_reconciles{controller=\"infrastructure\"} 3",
                        "leader_election_master_status{name=\"" + ELECTION + "\"} 1",
                        "greetings{in=\"en\"} 4",
                        "# TYPE calls_total counter",
                        "calls_total{code=\"500\"} 0",
                        "latency_seconds_bucket{le=\"0.005\"} 0",
                        "latency_seconds_bucket{le=\"0.01\"} 1"));
  }

  @Test
  void theProbesGiveReasons() {
    seed.faults()
        .inject(
            Fault.HANG, request -> request.path().matches(".*/infrastructures\\?limit=\\d{2,}.*"));
    RunningControllers running = start(replica());

    await()
        .untilAsserted(
            () ->
                assertThat(running.whyNotReady())
                    .contains("infrastructures.extensions.gardener.cloud are not listed yet"));
    assertThat(running.whyUnhealthy()).isEmpty();
    running.close();
    assertThat(running.whyUnhealthy()).containsExactly("the controllers have stopped");
  }

  @Test
  void theBuilderOverrulesTheClassesOfEachController() {
    start(replica().extensionClasses(ExtensionClass.SEED));

    seed.awaitSucceeded(
        seed.create(Infrastructure.class, "{type: acme, class: seed}"), OperationType.CREATE);
  }

  @Test
  void twoControllersForOneKindAndTypeAreNamed() {
    Controller second = builder().name("second").alsoServing("other").build();

    assertThatIllegalArgumentException()
        .isThrownBy(replica().with(Controllers.combine("more", List.of(second)))::start)
        .withMessage(
            "the controllers \"infrastructure\" and \"second\" both serve Infrastructure of type"
                + " \"acme\" and class \"shoot\"; remove one of them");
  }

  @Test
  void theDefaultLeasesNeedPermissionsThatAreNamed() {
    Path kubeconfig = LocalApiServer.shared().kubeconfigFor(seed.namespace(), account());
    KubernetesClient client = Kubeconfig.fromFile(kubeconfig).connect();
    open.push(client);

    assertThatIllegalStateException()
        .isThrownBy(
            Controllers.builder(client).with(builder().build()).namespace(seed.namespace())::start)
        .withMessageContainingAll("missing permissions", "patch on leases", "infrastructures");
  }

  @Test
  void anErrorWhileAWatchRecoversDoesNotEndIt() {
    AtomicInteger errors = new AtomicInteger();
    listen(
        "Informer",
        line -> {
          if (line.startsWith("Watching infrastructures") && errors.getAndIncrement() == 0) {
            throw new NoClassDefFoundError("of the host's class path");
          }
        });
    start();
    Infrastructure infrastructure = created();

    seed.faults().disturbWatches(Fault.EXPIRE_WATCHES);
    await().until(() -> errors.get() > 0);

    reconciled(infrastructure);
  }

  private String account() {
    var account = new ServiceAccountBuilder().withNewMetadata().withName("nobody").endMetadata();
    seed.client().resource(account.build()).inNamespace(seed.namespace()).create();
    return "nobody";
  }

  private void listen(String runtimeClass, Consumer<String> listener) {
    Logger logger =
        (Logger) LoggerFactory.getLogger("dev.trowel.core.internal.runtime." + runtimeClass);
    var appender =
        new AppenderBase<ILoggingEvent>() {
          @Override
          protected void append(ILoggingEvent event) {
            listener.accept(event.getFormattedMessage());
          }
        };
    appender.start();
    logger.addAppender(appender);
    Level before = logger.getLevel();
    logger.setLevel(Level.INFO);
    open.push(() -> logger.setLevel(before));
    open.push(() -> logger.detachAppender(appender));
  }

  /** fabric8 reads these properties in place of the pod's variable and file. */
  private void enterPod(String server, String namespace) throws IOException {
    Path file = Files.writeString(directory.resolve("namespace"), namespace);
    Map.of("KUBERNETES_SERVICE_HOST", server, "kubenamespace", file.toString())
        .forEach(
            (property, value) -> {
              System.setProperty(property, value);
              open.push(() -> System.clearProperty(property));
            });
  }

  private Controllers.Builder replica() {
    KubernetesClient client = seed.faults().newClient(LocalApiServer.shared());
    open.push(client);
    return Controllers.builder(client).with(builder().build());
  }

  private Controllers.Builder electing() {
    return replica().name("provider-acme").namespace(seed.namespace());
  }

  private RunningControllers start(Controllers.Builder builder) {
    RunningControllers running = builder.start();
    open.push(running);
    return running;
  }

  private Lease lease(String name) {
    return seed.client().leases().inNamespace(seed.namespace()).withName(name).get();
  }

  private String holder(String lease) {
    return lease(lease).getSpec().getHolderIdentity();
  }
}
