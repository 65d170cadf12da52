package dev.trowel.examples.local;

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
import dev.trowel.runner.ExtensionRunner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Serves Infrastructures, BackupBuckets and BackupEntries of the type {@code local}. */
public final class LocalProvider {
  static final String GROUP = "local.provider.trowel.dev";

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

  /** Takes the runner's flags and {@code --cloud-dir}. */
  public static void main(String[] args) {
    ExtensionRunner.named("provider-local")
        .flag("--cloud-dir", "cloud", "The directory that stands for the cloud.")
        .withAll(
            flags -> {
              DirectoryCloud cloud = new DirectoryCloud(Path.of(flags.get("--cloud-dir")));
              return List.of(
                  controller(cloud), health(cloud).build(), buckets(cloud), entries(cloud));
            })
        .run(args);
  }
}
