package dev.trowel.cli;

import dev.trowel.maintenance.decision.Maintenance;
import picocli.CommandLine.Option;

/** Gardener's maintenance settings, which a plan and a controller must agree on. */
final class MaintenanceFlags {
  @Option(
      names = "--enable-shoot-control-plane-restarter",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "Each run restarts the control plane's pods. Default: true.")
  boolean restartControlPlane = true;

  @Option(
      names = "--enable-shoot-core-addon-restarter",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "Each run restarts the core addons. Default: false.")
  boolean restartCoreAddons;

  @Option(
      names = "--disable-nginx-ingress-in-shoot",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "A run switches the nginx ingress addon off. Default: false.")
  boolean disableNginxIngress;

  @Option(
      names = "--respect-sync-period-overwrite",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "shoot.gardener.cloud/ignore holds a Shoot. Default: false.")
  boolean respectIgnore;

  Maintenance step() {
    return Maintenance.standard()
        .withControlPlaneRestart(restartControlPlane)
        .withCoreAddonRestart(restartCoreAddons)
        .withNginxIngressDisabled(disableNginxIngress);
  }
}
