package dev.trowel.examples.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.trowel.actuators.controlplane.ControlPlanePart;
import dev.trowel.actuators.worker.MachineHealth;
import dev.trowel.actuators.worker.Machines;
import dev.trowel.components.image.ImageVector;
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
import dev.trowel.webhook.ShootWebhooks;
import dev.trowel.webhook.Webhook;
import dev.trowel.webhook.Webhooks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;

/** The program: the seed's controllers and webhooks, or with {@code --admission} the garden's. */
public final class AwsProvider {
  static final String TYPE = "aws";
  static final String GROUP = "aws.provider.extensions.gardener.cloud";
  static final String VERSION = "v1alpha1";
  static final String API_VERSION = GROUP + "/" + VERSION;
  static final ImageVector IMAGES = ImageVector.load("aws/images.yaml");

  private static final String ADMISSION = "--admission";

  private AwsProvider() {}

  /** Takes the runner's flags, and those that are declared here. */
  public static void main(String[] args) {
    ShootWebhooks inShoots = ShootWebhooks.ofProvider(TYPE, AwsEnsurer.nginxIngress());
    ExtensionRunner runner =
        isAdmission(args)
            ? ExtensionRunner.named("admission-aws")
                .with(shootValidator(), shootMutator())
                .admissionInGarden()
            : ExtensionRunner.named("provider-aws")
                .flag(
                    "--aws-endpoint", "", "A URL that gets every AWS call, such as a simulator's.")
                .command(
                    "--check-takeover",
                    "List the seed's shoots that use what this provider lacks, and exit.",
                    seed -> TakeoverCheck.run(seed, System.out))
                .withAll(
                    flags -> {
                      Aws aws = Aws.at(flags.get("--aws-endpoint"));
                      return flags.hasWebhookConfig()
                          ? controllers(aws, inShoots)
                          : controllers(aws);
                    })
                .withWebhooks(flags -> flags.hasWebhookConfig() ? AwsEnsurer.webhooks() : List.of())
                .withWebhooks(flags -> flags.hasWebhookConfig() ? List.of(inShoots) : List.of());
    runner.toggle(ADMISSION, "Admit Shoots in the garden, and run no controller.").run(args);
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

  static Webhook shootMutator() {
    return Webhooks.gardenMutator(
        TYPE, Shoot.class, (draft, old, context) -> ShootDefaults.apply(draft, old));
  }

  static List<Controller> controllers(Aws aws, ShootWebhooks... inShoots) {
    return List.of(
        infrastructures(aws),
        controlPlanes(inShoots),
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
            .validator(InfrastructureActuator::findings));
  }

  static Controller controlPlanes(ShootWebhooks... inShoots) {
    return ControlPlaneController.builder(TYPE, AwsControlPlane.actuator(inShoots))
        .validator(AwsControlPlane::findings)
        .build();
  }

  static Controller workers() {
    return WorkerController.builder(TYPE, Machines.of("AWS", AwsMachines::spec))
        .validator(AwsMachines::findings)
        .knownCodes(AwsErrors.IN_MACHINE_STATUS)
        .build();
  }

  static Controller dnsRecords(Aws aws) {
    return DNSRecordController.builder("aws-route53", new RecordActuator(aws))
        .knownCodes(AwsErrors.OF_DNS_CALLS)
        .backoff(aws.settlingTime(), Duration.ofMinutes(1))
        .build();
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
        // provider-aws would neither update nor remove this condition of an earlier release.
        .removeCondition(ConditionTypes.SYSTEM_COMPONENTS_HEALTHY);
  }

  static String resource(String name) {
    try {
      return Resources.toString(Resources.getResource(AwsProvider.class, "/aws/" + name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Controller calling(Aws aws, ExtensionControllerBuilder<?> builder) {
    return builder
        .knownCodes(AwsErrors.OF_CALLS)
        .backoff(aws.settlingTime(), Duration.ofMinutes(5))
        .build();
  }
}
