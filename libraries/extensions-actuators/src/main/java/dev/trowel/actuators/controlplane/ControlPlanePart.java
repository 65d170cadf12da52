package dev.trowel.actuators.controlplane;

import dev.trowel.components.Component;
import dev.trowel.components.Renderer;
import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.kinds.ControlPlane;
import java.time.Duration;

/** The ManagedResources of a {@link ControlPlaneActuator}, in the order in which it writes them. */
public enum ControlPlanePart {
  /** The seed's ConfigMaps and Secrets for the other parts. */
  CONFIGURATION("configuration-seed"),
  /** The controllers in the seed. */
  SEED("seed"),
  /** The shoot's workloads and rights. */
  SHOOT("shoot"),
  /** The shoot's CustomResourceDefinitions. */
  SHOOT_CRDS("shoot-crds"),
  /** The shoot's StorageClasses. */
  STORAGE_CLASSES("storageclasses");

  private final String suffix;

  ControlPlanePart(String suffix) {
    this.suffix = suffix;
  }

  /** Returns the name of the ManagedResource in each shoot's namespace, as for a health check. */
  public String managedResourceName() {
    return "extension-controlplane-" + suffix;
  }

  /** The CRDs go while their controllers still run, and the seed's controllers go last. */
  Component<ControlPlane> component(Renderer<? super ControlPlane> renderer) {
    // Readiness is not awaited: pods in the shoot need nodes, which come after the ControlPlane.
    Component<ControlPlane> component =
        Component.<ControlPlane>of(form(), renderer).withReadinessWait(Duration.ZERO);
    return switch (this) {
      case STORAGE_CLASSES -> component.deletedInStages(0, 1);
      case SHOOT_CRDS -> component.deletedInStage(0);
      case SHOOT -> component.deletedInStage(1);
      case SEED, CONFIGURATION -> component.deletedInStage(2).withDeletionWait(Duration.ZERO);
    };
  }

  private ManagedObjects form() {
    ManagedObjects form = ManagedObjects.named(managedResourceName()).withoutSecretPrefix();
    return switch (this) {
      case CONFIGURATION, SEED -> form.withClass("seed");
      case SHOOT, SHOOT_CRDS, STORAGE_CLASSES ->
          form.withInjectedLabel("shoot.gardener.cloud/no-cleanup", "true")
              .withKeepObjects(false)
              .withForceOverwriteAnnotations(this == STORAGE_CLASSES);
    };
  }
}
