package dev.trowel.examples.scripted;

import dev.trowel.core.Actuator;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.ExtensionControllerBuilder;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.infrastructure.InfrastructureController;
import dev.trowel.kinds.BackupBucketController;
import dev.trowel.kinds.BackupEntryController;
import dev.trowel.kinds.BastionController;
import dev.trowel.kinds.ContainerRuntimeController;
import dev.trowel.kinds.ControlPlaneController;
import dev.trowel.kinds.DNSRecordController;
import dev.trowel.kinds.Extension;
import dev.trowel.kinds.ExtensionController;
import dev.trowel.kinds.NetworkController;
import dev.trowel.kinds.OperatingSystemConfigController;
import dev.trowel.kinds.SelfHostedShootExposureController;
import dev.trowel.kinds.WorkerController;
import dev.trowel.runner.ExtensionRunner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Serves the type {@code scripted}: for Infrastructure, or with {@code --all-kinds} for all twelve
 * kinds.
 */
public final class ScriptedProvider {
  private ScriptedProvider() {}

  /**
   * Takes the runner's flags, {@code --workers}, {@code --all-kinds}, {@code --generic-worker} and
   * {@code --webhooks}.
   */
  public static void main(String[] args) {
    ExtensionRunner.named("provider-scripted")
        .flag("--workers", "5", "How many objects of each kind are served at once.")
        .toggle("--all-kinds", "Serve all twelve extension kinds, and not only Infrastructure.")
        .toggle("--generic-worker", "Serve Workers too, by the generic actuator.")
        .toggle("--webhooks", "Serve the controlplane webhook too.")
        .withWebhooks(flags -> flags.isOn("--webhooks") ? ScriptedEnsurer.webhooks() : List.of())
        .withAll(
            flags ->
                controllers(
                    workers(flags.get("--workers")),
                    flags.isOn("--all-kinds"),
                    flags.isOn("--generic-worker")))
        .run(args);
  }

  private static List<Controller> controllers(
      int workers, boolean allKinds, boolean genericWorker) {
    List<Controller> controllers = new ArrayList<>();
    controllers.add(scripted(InfrastructureController::builder, workers));
    if (allKinds) {
      Collections.addAll(
          controllers,
          scripted(BackupBucketController::builder, workers),
          scripted(BackupEntryController::builder, workers),
          scripted(BastionController::builder, workers),
          scripted(ContainerRuntimeController::builder, workers),
          scripted(ControlPlaneController::builder, workers),
          scripted(DNSRecordController::builder, workers),
          ScriptedProvider.<Extension>scripted(ExtensionController::builder, workers),
          scripted(NetworkController::builder, workers),
          scripted(OperatingSystemConfigController::builder, workers),
          scripted(SelfHostedShootExposureController::builder, workers));
    }
    if (genericWorker) {
      controllers.add(ScriptedMachines.controller(workers));
    } else if (allKinds) {
      controllers.add(scripted(WorkerController::builder, workers));
    }
    return controllers;
  }

  private static <R extends ExtensionResource<?, ?>> Controller scripted(
      BiFunction<String, Actuator<R>, ExtensionControllerBuilder<R>> kind, int workers) {
    return kind.apply("scripted", new ScriptedActuator<>())
        .validator((resource, context) -> Script.of(resource).findings())
        .workers(workers)
        .build();
  }

  private static int workers(String text) {
    if (!text.matches("[1-9]\\d{0,3}")) {
      throw new IllegalArgumentException(
          "--workers must be a number from 1 to 9999, but is " + text);
    }
    return Integer.parseInt(text);
  }
}
