package dev.trowel.kinds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.FieldError;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.LastError;
import dev.trowel.core.model.LastOperation;
import dev.trowel.core.model.OperationType;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What sets the kinds without a test class of their own apart. */
@WithSeed
class SmallDifferencesTest {
  @Test
  void aBastionIsValidatedAndForcedOnlyByItsOwnExactAnnotation(TestSeed seed) {
    seed.updateShoot(
        "metadata: {annotations: {%s: 'true'}}".formatted(Annotations.CONFIRM_FORCE_DELETION));
    Recorder<Bastion> actuator = new Recorder<>();
    seed.start(
        Sample.BASTION
            .with(actuator)
            .validator(
                (bastion, context) ->
                    List.of(
                        FieldError.forbidden(
                            bastion.spec().ingress().get(0).ipBlock().cidr(),
                            bastion.userData().orElseThrow() + " " + context.cluster().name())))
            .build());
    Bastion bastion = Sample.BASTION.create(seed);

    LastError error = seed.awaitError(bastion);
    seed.patch(
        bastion,
        "metadata: {annotations: {%s: 'True'}}".formatted(Annotations.CONFIRM_FORCE_DELETION));
    seed.deleteAndAwaitGone(bastion);

    assertThat(error.description())
        .isEqualTo(
            "Error checking bastion config: 192.0.2.0/24: Forbidden: hi " + seed.namespace());
    assertThat(error.codes()).containsExactly(ErrorCode.CONFIGURATION_PROBLEM);
    assertThat(actuator.calls).containsExactly("delete");
  }

  @ParameterizedTest
  @ValueSource(strings = {"reconcile", "restore"})
  @Tag("slow")
  void aControlPlaneThatAsksForItSucceedsAndRunsAgain(String operation, TestSeed seed) {
    Recorder<ControlPlane> actuator = Sample.CONTROL_PLANE.start(seed);
    actuator.on(
        operation,
        (plane, context) -> context.set(ControlPlane.REQUEUE, actuator.calls.size() == 1));

    ControlPlane first =
        seed.await(
            seed.create(ControlPlane.class, Sample.CONTROL_PLANE.spec(), operation),
            "succeed",
            now -> now.lastOperation().filter(LastOperation::succeeded).isPresent());

    assertThat(Annotations.operation(first).isPresent()).isEqualTo(operation.equals("restore"));
    await().until(() -> actuator.calls.size() == 2);
    seed.awaitSucceeded(
        first, operation.equals("restore") ? OperationType.RESTORE : OperationType.RECONCILE);
    assertThat(actuator.calls).containsExactly(operation, operation);
  }

  @Test
  void anExtensionIsResyncedAfterAReconcileAndAfterARestartButNotAfterARestore(TestSeed seed) {
    Recorder<Extension> actuator = new Recorder<>();
    Controller controller =
        ExtensionController.builder("acme", "own-suffix", actuator)
            .syncPeriod(Duration.ofMillis(30))
            .build();
    seed.start(controller);
    Extension extension =
        seed.awaitSucceeded(
            seed.create(Extension.class, Sample.EXTENSION.spec(), "restore"),
            OperationType.RESTORE);
    assertThat(extension.finalizers()).containsExactly("extensions.gardener.cloud/own-suffix");
    await().during(Duration.ofMillis(200)).until(() -> actuator.calls.size() == 1);

    seed.requestOperation(extension, "reconcile");
    await().until(() -> actuator.calls.size() > 3);
    seed.stop();
    seed.patchStatus(extension, "lastOperation: {state: Succeeded}");
    actuator.calls.clear();
    seed.start(controller);

    await().until(() -> !actuator.calls.isEmpty());
  }

  @Test
  void anExtensionsRetryDelayIsHonouredWhateverTheResyncPeriod(TestSeed seed) {
    Recorder<Extension> actuator = new Recorder<>();
    actuator.on(
        "reconcile",
        (extension, context) -> {
          actuator.succeed("reconcile");
          throw ExtensionException.requeueAfter(Duration.ofMillis(50));
        });
    seed.start(Sample.EXTENSION.with(actuator).syncPeriod(Duration.ofHours(1)).build());

    Sample.EXTENSION.created(seed);

    assertThat(actuator.calls).hasSize(2);
  }

  @Test
  void anExposuresIngressIsReportedWithAnErrorTooAndAnEmptyOneChangesNothing(TestSeed seed) {
    List<Endpoint> ingress = List.of(new Endpoint("192.0.2.9", null));
    Recorder<SelfHostedShootExposure> actuator = Sample.EXPOSURE.start(seed);
    actuator.on(
        "reconcile",
        (exposure, context) -> {
          context.set(SelfHostedShootExposure.INGRESS, ingress);
          throw new IOException("not yet");
        });
    SelfHostedShootExposure exposure = Sample.EXPOSURE.create(seed);
    seed.awaitError(exposure);

    actuator.on(
        "reconcile", (again, context) -> context.set(SelfHostedShootExposure.INGRESS, List.of()));
    seed.requestOperation(exposure, "reconcile");

    assertThat(seed.awaitSucceeded(exposure, OperationType.CREATE).status().ingress())
        .isEqualTo(ingress);
  }

  @Test
  void aWorkersDelayedErrorKeepsItsMessageAndCodes(TestSeed seed) {
    Sample.WORKER
        .start(seed)
        .fail(
            "reconcile",
            new ExtensionException("no machines", ErrorCode.INFRA_QUOTA_EXCEEDED)
                .retryAfter(Duration.ofHours(1)));

    LastError error = seed.awaitError(Sample.WORKER.create(seed));

    assertThat(error.description()).isEqualTo("Error reconciling Worker: no machines");
    assertThat(error.codes()).containsExactly(ErrorCode.INFRA_QUOTA_EXCEEDED);
  }

  @Test
  void aWorkersPoolsAreTypedAndItsResultsStored(TestSeed seed) {
    Instant now = Instant.parse("2030-01-01T00:00:00Z");
    Sample.WORKER
        .start(seed)
        .on(
            "reconcile",
            (worker, context) -> {
              Worker.Pool pool = worker.spec().pools().get(0);
              context.set(
                  Worker.MACHINE_DEPLOYMENTS,
                  List.of(
                      new Worker.MachineDeployment(
                          pool.maxSurge().getStrVal(),
                          pool.maxUnavailable().getIntVal(),
                          pool.maximum(),
                          null)));
              context.set(Worker.MACHINE_DEPLOYMENTS_UPDATED, now);
            });

    Worker worker =
        seed.create(
            Worker.class,
            "{type: acme, pools: [{name: a, machineType: m, minimum: 1, maximum: 3, maxSurge: 10%,"
                + " maxUnavailable: 2, userDataSecretRef: {key: k}}]}");

    assertThat(seed.awaitSucceeded(worker, OperationType.CREATE).status())
        .isEqualTo(
            new Worker.Status(List.of(new Worker.MachineDeployment("10%", 2, 3, null)), now, null));
  }
}
