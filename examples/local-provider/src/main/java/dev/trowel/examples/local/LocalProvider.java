package dev.trowel.examples.local;

import dev.trowel.actuators.worker.MachineHealth;
import dev.trowel.actuators.worker.MachineSidecar;
import dev.trowel.core.Surroundings;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.healthcheck.ConditionTypes;
import dev.trowel.healthcheck.HealthCheckController;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.infrastructure.InfrastructureController;
import dev.trowel.kinds.BackupBucketController;
import dev.trowel.kinds.BackupEntryController;
import dev.trowel.kinds.ControlPlaneController;
import dev.trowel.kinds.WorkerController;
import dev.trowel.runner.ExtensionRunner;
import dev.trowel.webhook.Webhook;
import dev.trowel.webhook.Webhooks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Serves Infrastructures, BackupBuckets and BackupEntries of the type {@code local}, and with
 * {@code --whole-shoots} ControlPlanes, Workers and the control plane's webhook too.
 */
public final class LocalProvider {
  static final String GROUP = "local.provider.trowel.dev";

  private static final String WHOLE_SHOOTS = "--whole-shoots";

  private static final KnownCodes CODES =
      KnownCodes.none()
          .with(ErrorCode.INFRA_UNAUTHENTICATED, "^AuthFailure:")
          .with(ErrorCode.INFRA_QUOTA_EXCEEDED, "^QuotaExceeded:");

  private LocalProvider() {}

  /** The controller of Infrastructures, for a cloud. */
  public static Controller controller(DirectoryCloud cloud) {
    return InfrastructureController.builder("local", new LocalActuator(cloud))
        .validator(
            (infrastructure, context) ->
                context.providerConfig(InfrastructureConfig.class).findings())
        .knownCodes(CODES)
        .build();
  }

  /** The controller of ControlPlanes. */
  public static Controller controlPlanes() {
    return ControlPlaneController.builder("local", LocalControlPlane.actuator()).build();
  }

  /** The controller of Workers. Their machines become files through a {@link MachineDriver}. */
  public static Controller workers() {
    return WorkerController.builder("local", LocalMachines.actuator())
        .validator((worker, context) -> LocalMachines.findings(worker))
        .build();
  }

  static Webhook webhook(String driverImage) {
    return Webhooks.controlPlane(
        "local", MachineSidecar.of("local", driverImage), new LocalEnsurer());
  }

  static List<Controller> controllers(DirectoryCloud cloud, boolean wholeShoots) {
    List<Controller> all =
        new ArrayList<>(
            List.of(controller(cloud), health(cloud).build(), buckets(cloud), entries(cloud)));
    if (wholeShoots) {
      all.addAll(List.of(controlPlanes(), workers(), MachineHealth.controller("local")));
    }
    return all;
  }

  static Controller buckets(DirectoryCloud cloud) {
    return BackupBucketController.builder("local", new BucketActuator(cloud))
        .knownCodes(CODES)
        .build();
  }

  static Controller entries(DirectoryCloud cloud) {
    return BackupEntryController.builder("local", new EntryActuator(cloud))
        .knownCodes(CODES)
        .build();
  }

  static HealthCheckController.Builder<Infrastructure> health(DirectoryCloud cloud) {
    return HealthCheckController.builder(Infrastructure.class, "local")
        .check(ConditionTypes.SYSTEM_COMPONENTS_HEALTHY, new NetworkCheck(cloud));
  }

  static DirectoryCloud.Session signIn(DirectoryCloud cloud, Surroundings surroundings)
      throws IOException {
    return cloud.signIn(surroundings.secret().text("account"), surroundings.secret().text("token"));
  }

  /**
   * Takes the runner's flags, {@code --cloud-dir}, {@code --whole-shoots} and {@code
   * --driver-image}.
   */
  public static void main(String[] args) {
    ExtensionRunner.named("provider-local")
        .flag("--cloud-dir", "cloud", "The directory that stands for the cloud.")
        .toggle(WHOLE_SHOOTS, "Serve ControlPlanes, Workers and, given webhook flags, the webhook.")
        .flag(
            "--driver-image",
            "registry.k8s.io/pause:3.10",
            "The image of machine-controller-manager's sidecar.")
        .withAll(
            flags ->
                controllers(
                    new DirectoryCloud(Path.of(flags.get("--cloud-dir"))),
                    flags.isOn(WHOLE_SHOOTS)))
        .withWebhooks(
            flags ->
                flags.isOn(WHOLE_SHOOTS) && flags.hasWebhookConfig()
                    ? List.of(webhook(flags.get("--driver-image")))
                    : List.of())
        .run(args);
  }
}
