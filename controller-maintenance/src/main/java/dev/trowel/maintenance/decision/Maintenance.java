package dev.trowel.maintenance.decision;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.model.Shoot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Gardener's shoot maintenance as a pure function: Shoot, profile and instant in; new versions,
 * annotations, report and reasons out. It does not ask whether the Shoot is due. Immutable.
 *
 * <p>Fields that the API server would have defaulted may be absent.
 */
public final class Maintenance implements MaintenanceStep {
  private static final List<String> TASKS =
      List.of(
          "deployInfrastructure",
          "deployDNSRecordInternal",
          "deployDNSRecordExternal",
          "deployDNSRecordIngress");

  private final boolean restartControlPlane;
  private final boolean restartCoreAddons;
  private final boolean disableNginxIngress;

  private Maintenance(
      boolean restartControlPlane, boolean restartCoreAddons, boolean disableNginxIngress) {
    this.restartControlPlane = restartControlPlane;
    this.restartCoreAddons = restartCoreAddons;
    this.disableNginxIngress = disableNginxIngress;
  }

  /** With Gardener's default settings. */
  public static Maintenance standard() {
    return new Maintenance(true, false, false);
  }

  /** A copy that does or does not have the control plane's pods restarted. On by default. */
  public Maintenance withControlPlaneRestart(boolean restart) {
    return new Maintenance(restart, restartCoreAddons, disableNginxIngress);
  }

  /** A copy that does or does not have the core addons restarted. Off by default. */
  public Maintenance withCoreAddonRestart(boolean restart) {
    return new Maintenance(restartControlPlane, restart, disableNginxIngress);
  }

  /** A copy that does or does not switch the nginx ingress addon off. Off by default. */
  public Maintenance withNginxIngressDisabled(boolean disable) {
    return new Maintenance(restartControlPlane, restartCoreAddons, disable);
  }

  @Override
  public MaintenanceDecision decide(Shoot shoot, Profile profile, Instant now) {
    ShootSpec before = ShootSpec.of(shoot);
    ObjectNode after = MaintenanceDecision.writablePartsOf(shoot);
    ObjectNode spec = after.withObjectProperty("spec");

    List<VersionUpdates.Step> steps = VersionUpdates.apply(before, profile, now, spec);
    List<String> notes = Migrations.apply(spec, before.version().text());
    Instructions instructions = Instructions.of(shoot, tasks(), now);
    instructions
        .annotations()
        .forEach(after.withObjectProperty("metadata").putObject("annotations")::put);
    notes.addAll(instructions.notes());
    if (disableNginxIngress && spec.at("/addons/nginxIngress/enabled").booleanValue()) {
      spec.withObject("/addons/nginxIngress").put("enabled", false);
      notes.add(
          ".spec.addons.nginxIngress was disabled. Reason: nginx ingress addon disallowed by"
              + " landscape operator");
    }

    List<Result> results =
        Stream.<Result>concat(
                steps.stream().flatMap(step -> step.update().stream()),
                instructions.rotations().stream())
            .toList();
    return new MaintenanceDecision(
        shoot,
        now,
        after,
        results,
        notes,
        () -> steps.stream().flatMap(step -> step.passedOver().get()).toList());
  }

  private List<String> tasks() {
    List<String> tasks = new ArrayList<>(TASKS);
    if (restartControlPlane) {
      tasks.add("restartControlPlanePods");
    }
    if (restartCoreAddons) {
      tasks.add("restartCoreAddons");
    }
    return tasks;
  }
}
