package dev.trowel.maintenance.decision;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.core.internal.shared.options.Copyable;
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
@CheckReturnValue
public final class Maintenance extends Copyable<Maintenance> implements MaintenanceStep {
  private static final List<String> TASKS =
      List.of(
          "deployInfrastructure",
          "deployDNSRecordInternal",
          "deployDNSRecordExternal",
          "deployDNSRecordIngress");

  private boolean restartControlPlane = true;
  private boolean restartCoreAddons;
  private boolean disableNginxIngress;

  private Maintenance() {}

  /** With Gardener's default settings. */
  public static Maintenance standard() {
    return new Maintenance();
  }

  /** A copy that does or does not have the control plane's pods restarted. On by default. */
  public Maintenance withControlPlaneRestart(boolean restart) {
    return copyWith(copy -> copy.restartControlPlane = restart);
  }

  /** A copy that does or does not have the core addons restarted. Off by default. */
  public Maintenance withCoreAddonRestart(boolean restart) {
    return copyWith(copy -> copy.restartCoreAddons = restart);
  }

  /** A copy that does or does not switch the nginx ingress addon off. Off by default. */
  public Maintenance withNginxIngressDisabled(boolean disable) {
    return copyWith(copy -> copy.disableNginxIngress = disable);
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
