package dev.trowel.examples.aws;

import dev.trowel.actuators.controlplane.ControlPlanePart;
import dev.trowel.actuators.worker.MachineHealth;
import dev.trowel.actuators.worker.Machines;
import dev.trowel.components.image.ImageVector;
import dev.trowel.core.FieldError;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.ExtensionControllerBuilder;
import dev.trowel.core.model.Shoot;
import dev.trowel.healthcheck.ConditionTypes;
import dev.trowel.healthcheck.HealthCheckController;
import dev.trowel.healthcheck.HealthChecks;
import dev.trowel.infrastructure.InfrastructureController;
import dev.trowel.kinds.BackupBucketController;
import dev.trowel.kinds.BackupEntryController;
import dev.trowel.kinds.BastionController;
import dev.trowel.kinds.ControlPlane;
import dev.trowel.kinds.ControlPlaneController;
import dev.trowel.kinds.DNSRecordController;
import dev.trowel.kinds.WorkerController;
import dev.trowel.runner.ExtensionRunner;
import dev.trowel.webhook.Webhook;
import dev.trowel.webhook.Webhooks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The program: the seed's controllers and webhooks, or with {@code --admission} the garden's. */
public final class AwsProvider {
  static final String TYPE = "aws";
  static final String GROUP = "aws.provider.extensions.gardener.cloud";
  static final String VERSION = "v1alpha1";
  static final ImageVector IMAGES = ImageVector.load("aws/images.yaml");

  private static final String ADMISSION = "--admission";

  private AwsProvider() {}

  /** Takes the runner's flags, {@code --aws-endpoint} and {@code --admission}. */
  public static void main(String[] args) {
    ExtensionRunner runner =
        isAdmission(args)
            ? ExtensionRunner.named("admission-aws").with(shootValidator()).admissionInGarden()
            : ExtensionRunner.named("provider-aws")
                .flag(
                    "--aws-endpoint", "", "A URL that gets every AWS call, such as a simulator's.")
                .withAll(flags -> controllers(Aws.at(flags.get("--aws-endpoint"))))
                .withWebhooks(
                    flags -> flags.hasWebhookConfig() ? AwsEnsurer.webhooks() : List.of());
    runner.toggle(ADMISSION, "Validate Shoots in the garden, and run no controller.").run(args);
  }

  /** The runner's name depends on this toggle, so it is read before the runner parses the flags. */
  static boolean isAdmission(String... args) {
    List<String> words = List.of(args);
    int bare = words.indexOf(ADMISSION);
    boolean turnedOff = bare + 1 < args.length && args[bare + 1].equalsIgnoreCase("false");
    return bare >= 0
        ? !turnedOff
        : words.stream().anyMatch((ADMISSION + "=true")::equalsIgnoreCase);
  }

  static Webhook shootValidator() {
    return Webhooks.gardenValidator(TYPE, Shoot.class, ShootValidation::findings);
  }

  static List<Controller> controllers(Aws aws) {
    return List.of(
        infrastructures(aws),
        controlPlanes(),
        workers(),
        dnsRecords(aws),
        buckets(aws),
        entries(aws),
        bastions(aws),
        MachineHealth.controller(TYPE, AwsErrors.IN_MACHINE_STATUS),
        controlPlaneHealth().build());
  }

  static Controller infrastructures(Aws aws) {
    return calling(
        aws,
        InfrastructureController.builder(TYPE, new InfrastructureActuator(aws))
            .validator(
                (infra, context) ->
                    ShootValidation.infrastructureFindings(
                        "spec.providerConfig",
                        context.providerConfig(InfrastructureConfig.class),
                        context.cluster().shoot())));
  }

  static Controller controlPlanes() {
    return ControlPlaneController.builder(TYPE, AwsControlPlane.actuator())
        .validator(
            (plane, context) -> {
              List<FieldError> findings =
                  new ArrayList<>(
                      context
                          .providerConfig(ControlPlaneConfig.class)
                          .findings("spec.providerConfig"));
              context
                  .cluster()
                  .shoot()
                  .map(ShootValidation::annotationFindings)
                  .ifPresent(findings::addAll);
              return findings;
            })
        .build();
  }

  static Controller workers() {
    return WorkerController.builder(TYPE, Machines.of("AWS", AwsMachines::spec))
        .validator((worker, context) -> AwsMachines.findings(worker))
        .knownCodes(AwsErrors.IN_MACHINE_STATUS)
        .build();
  }

  static Controller dnsRecords(Aws aws) {
    return calling(aws, DNSRecordController.builder("aws-route53", new RecordActuator(aws)));
  }

  static Controller buckets(Aws aws) {
    return calling(
        aws,
        BackupBucketController.builder(TYPE, new BucketActuator(aws))
            .validator(
                (bucket, context) -> context.providerConfig(BackupBucketConfig.class).findings()));
  }

  static Controller entries(Aws aws) {
    return calling(aws, BackupEntryController.builder(TYPE, Backups.entryActuator(aws)));
  }

  static Controller bastions(Aws aws) {
    return calling(
        aws,
        BastionController.builder(TYPE, new BastionActuator(aws))
            .validator((bastion, context) -> BastionActuator.findings(bastion)));
  }

  static HealthCheckController.Builder<ControlPlane> controlPlaneHealth() {
    return HealthCheckController.builder(ControlPlane.class, TYPE)
        .check(
            ConditionTypes.CONTROL_PLANE_HEALTHY,
            HealthChecks.inSeed().managedResource(ControlPlanePart.SEED.managedResourceName()))
        .check(
            ConditionTypes.SYSTEM_COMPONENTS_HEALTHY,
            HealthChecks.inSeed().managedResource(ControlPlanePart.SHOOT.managedResourceName()));
  }

  private static Controller calling(Aws aws, ExtensionControllerBuilder<?> builder) {
    return builder
        .knownCodes(AwsErrors.OF_CALLS)
        .backoff(aws.settlingTime(), Duration.ofMinutes(5))
        .build();
  }
}
