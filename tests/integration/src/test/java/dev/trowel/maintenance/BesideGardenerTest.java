package dev.trowel.maintenance;

import static dev.trowel.maintenance.Samples.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.trowel.core.client.Writer;
import dev.trowel.core.internal.runtime.RuntimeMetrics;
import dev.trowel.core.internal.runtime.RuntimeOptions;
import dev.trowel.core.internal.runtime.Supervisor;
import dev.trowel.core.json.Json;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.slf4j.LoggerFactory;

/** Gardener's Lease is one for the whole server, so no other test may run meanwhile. */
@Isolated
class BesideGardenerTest extends Orchard {
  private static final ResourceKind<AnyObject> LEASES = ResourceKind.untyped(Lease.class);
  private static final ObjectKey LEASE =
      new ObjectKey("garden", "gardener-controller-manager-leader-election");
  private static final String LEFT = "trowel_maintenance_left_to_gardener_total";

  /** From here the profile has only one step left. */
  private static final String LAST_STEP = "spec: {kubernetes: {version: 1.34.1}}";

  @AfterEach
  void removeTheLease() {
    api.get(LEASES, LEASE).ifPresent(api::delete);
  }

  @Test
  void aShootWithTwoStepsAheadIsLeftToGardenerAndTheLogAndMetricsSaySo() {
    lease("gardener", Duration.ZERO);
    Shoot twoSteps = create("two-steps", MAINTAIN);
    Shoot oneStep = create("one-step", LAST_STEP);
    Map<String, Double> counts = new ConcurrentHashMap<>();
    Logger logger = (Logger) LoggerFactory.getLogger("dev.trowel.maintenance");
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.list = new CopyOnWriteArrayList<>();
    log.start();
    logger.addAppender(log);

    try (KubernetesClient client = seed.faults().newClient(LocalApiServer.shared());
        Supervisor controller =
            Supervisor.start(client, replica -> {}, builder().build()::install, counting(counts))) {
      awaitReport(oneStep, OperationState.SUCCEEDED);
      awaitLooksAtTheLease(3);

      assertThat(version(oneStep)).isEqualTo("1.35.1");
      assertThat(requests(twoSteps)).isEmpty();
      assertThat(Annotations.operation(get(twoSteps))).contains("maintain");
      assertThat(counts).containsEntry(LEFT + " {lease=held, reason=further_step}", 1.0);
      assertThat(log.list)
          .map(ILoggingEvent::getFormattedMessage)
          .filteredOn(message -> message.contains("left to Gardener"))
          .singleElement()
          .asString()
          .contains(twoSteps.toString(), LEASE.toString());
    } finally {
      logger.detachAppender(log);
    }
  }

  @Test
  void theShootIsMaintainedOnceTheLeaseHasRunOutOrIsReleased() {
    lease("gardener", Duration.ZERO);
    Shoot shoot = create("s");
    start();
    awaitLooksAtTheLease(2);
    assertThat(requests(shoot)).isEmpty();

    lease("gardener", Duration.ofMinutes(11));
    await().until(() -> version(shoot).equals("1.31.1"));

    lease("", Duration.ZERO);
    patch(shoot, MAINTAIN);
    await().until(() -> version(shoot).equals("1.32.1"));
  }

  @Test
  void aLeaseThatCannotBeReadCountsAsHeld() {
    Shoot shoot = create("s");
    seed.faults().inject(Fault.FORBIDDEN, BesideGardenerTest::isForTheLease);
    start();
    awaitLooksAtTheLease(2);
    assertThat(requests(shoot)).isEmpty();

    seed.faults().heal();
    await().until(() -> version(shoot).equals("1.31.1"));
  }

  @Test
  void noStepFollowsARunOfGardenersThatHasNotReportedItsEndYet() {
    lease("gardener", Duration.ZERO);
    Shoot shoot =
        create(
            "s",
            LAST_STEP,
            "status: {lastMaintenance: {state: Processing, description: updated, triggeredTime:"
                + " '2030-06-01T22:09:59Z'}}");
    start();

    awaitLooksAtTheLease(2);

    assertThat(requests(shoot)).isEmpty();
  }

  @Test
  void aBindingThatThisControllerMayNotCreateIsLeftToGardener() {
    lease("gardener", Duration.ZERO);
    Shoot shoot = aShootWhoseBindingIsForbidden();
    start();

    awaitLooksAtTheLease(2);

    assertThat(requests(shoot)).isEmpty();
  }

  @Test
  void withoutGardenerSuchARunFailsWholeAndNamesThePermission() {
    Shoot shoot = aShootWhoseBindingIsForbidden();
    start();

    assertThat(awaitReport(shoot, OperationState.FAILED).failureReason())
        .contains("CredentialsBinding", "get its Secret and Quotas");
    assertThat(version(shoot)).isEqualTo("1.33.1");
  }

  private Shoot aShootWhoseBindingIsForbidden() {
    Stream.of(CredentialsBindings.SecretBinding.class, CredentialsBindings.CredentialsBinding.class)
        .forEach(seed::install);
    patch(
        ResourceKind.of(CloudProfile.class),
        ObjectKey.clusterScoped(seed.shootName()),
        Writer.Part.MAIN,
        yaml(Samples.kubernetes("{version: 1.34.1}")));
    api.create(
        ResourceKind.untyped(CredentialsBindings.SecretBinding.class),
        seed.namespace(),
        yaml("{metadata: {name: account}, provider: {type: acme}, secretRef: {name: cloud}}"));
    seed.faults()
        .inject(
            Fault.FORBIDDEN,
            request -> request.isWrite() && request.path().contains("/credentialsbindings"));
    return create(
        "s", MAINTAIN, "spec: {secretBindingName: account, kubernetes: {version: 1.33.1}}");
  }

  /** A Lease of ten minutes. */
  private void lease(String holder, Duration age) {
    var namespaces = ResourceKind.untyped(Namespace.class);
    if (!api.exists(namespaces, ObjectKey.clusterScoped("garden"))) {
      api.create(namespaces, "", yaml("metadata: {name: garden}"));
    }
    api.managedBy("gardener")
        .apply(
            AnyObject.of(
                yaml(
                    """
                    apiVersion: coordination.k8s.io/v1
                    kind: Lease
                    metadata: {namespace: garden, name: %s}
                    spec: {holderIdentity: '%s', leaseDurationSeconds: 600, renewTime: '%s'}
                    """
                        .formatted(
                            LEASE.name(), holder, Json.microTime(clock.instant().minus(age))))),
            true);
  }

  /** The second look shows that the first reconcile has ended. */
  private void awaitLooksAtTheLease(int times) {
    await()
        .until(
            () ->
                seed.requests().stream().filter(BesideGardenerTest::isForTheLease).count()
                    >= times);
  }

  private static boolean isForTheLease(ApiRequest request) {
    return request.path().contains(LEASE.name());
  }

  private static RuntimeOptions counting(Map<String, Double> counts) {
    RuntimeOptions plain = RuntimeOptions.embedded(null);
    RuntimeMetrics metrics =
        new RuntimeMetrics() {
          @Override
          public void count(String name, Map<String, String> labels, double amount) {
            counts.merge(name + " " + new TreeMap<>(labels), amount, Double::sum);
          }

          @Override
          public void observe(String name, Map<String, String> labels, Duration took) {}
        };
    return new RuntimeOptions(
        null,
        plain.workers(),
        plain.watches(),
        metrics,
        plain.onLeaseLost(),
        plain.gardenerVersion(),
        plain.garden(),
        plain.shutdownTimeout());
  }
}
