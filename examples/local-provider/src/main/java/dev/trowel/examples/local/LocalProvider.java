package dev.trowel.examples.local;

import dev.trowel.core.controller.Controller;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.infrastructure.InfrastructureController;
import dev.trowel.runner.ExtensionRunner;
import java.nio.file.Path;

/** Serves Infrastructures of the type {@code local}. */
public final class LocalProvider {
  static final String GROUP = "local.provider.trowel.dev";

  private static final KnownCodes CODES =
      KnownCodes.none()
          .with(ErrorCode.INFRA_UNAUTHENTICATED, "^AuthFailure:")
          .with(ErrorCode.INFRA_QUOTA_EXCEEDED, "^QuotaExceeded:");

  private LocalProvider() {}

  /** The controller, for a cloud. */
  public static Controller controller(DirectoryCloud cloud) {
    return InfrastructureController.builder("local", new LocalActuator(cloud))
        .validator(
            (infrastructure, context) ->
                context.providerConfig(InfrastructureConfig.class).findings())
        .knownCodes(CODES)
        .build();
  }

  /** Takes the runner's flags and {@code --cloud-dir}. */
  public static void main(String[] args) {
    ExtensionRunner.named("provider-local")
        .flag("--cloud-dir", "cloud", "The directory that stands for the cloud.")
        .with(flags -> controller(new DirectoryCloud(Path.of(flags.get("--cloud-dir")))))
        .run(args);
  }
}
