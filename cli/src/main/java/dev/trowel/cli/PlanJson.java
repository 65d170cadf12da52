package dev.trowel.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.maintenance.decision.MaintenanceDecision;
import dev.trowel.maintenance.decision.MaintenanceWindow;
import dev.trowel.maintenance.decision.Result;
import dev.trowel.maintenance.decision.Rotation;
import dev.trowel.maintenance.decision.Update;
import dev.trowel.maintenance.decision.VersionedPart;
import dev.trowel.maintenance.internal.annotation.Keys;
import dev.trowel.maintenance.plan.ShootPlan;
import java.time.Instant;
import java.util.stream.Stream;

/** A plan as JSON, for programs. Every row has the same keys. */
record PlanJson(boolean explain) {
  ObjectNode row(ShootPlan plan) {
    ObjectNode row =
        Json.object()
            .put("namespace", plan.shoot().namespace())
            .put("name", plan.shoot().name())
            .putNull("kubernetesVersion");
    row.putArray("pools");
    Stream.of(
            "state",
            "description",
            "failureReason",
            "operation",
            "tasks",
            "error",
            "held",
            "nextRun",
            "nextWindow")
        .forEach(row::putNull);
    row.put("deleting", plan instanceof ShootPlan.Deleting);
    Stream.of("upgrades", "rotations", "notes", "assumptions").forEach(row::putArray);
    if (explain) {
      row.putArray("passedOver");
    }
    if (plan instanceof ShootPlan.Unplannable unplannable) {
      row.put("error", unplannable.cause());
    } else if (plan instanceof ShootPlan.Scheduled scheduled) {
      describeRun(scheduled.next(), row);
      describeSchedule(scheduled, row);
      scheduled.assumptions().forEach(row.withArrayProperty("assumptions")::add);
    }
    return row;
  }

  private void describeRun(MaintenanceDecision run, ObjectNode row) {
    row.put("kubernetesVersion", run.kubernetesVersion())
        .put("operation", run.annotations().get(Annotations.OPERATION))
        .put("tasks", run.annotations().get(Keys.TASKS));
    run.pools()
        .forEach(
            pool ->
                row.withArrayProperty("pools")
                    .addObject()
                    .put("name", pool.name())
                    .put("kubernetesVersion", pool.kubernetesVersion())
                    .put("imageVersion", pool.imageVersion()));
    run.lastMaintenance()
        .ifPresent(
            last ->
                row.put("state", last.state().value())
                    .put("description", last.description())
                    .put("failureReason", last.failureReason()));
    for (Result result : run.results()) {
      if (result instanceof Rotation rotation) {
        row.withArrayProperty("rotations")
            .addObject()
            .put("operation", rotation.operation())
            .put("reason", rotation.reason())
            .put("error", rotation.error());
      }
    }
    run.notes().forEach(row.withArrayProperty("notes")::add);
    if (explain) {
      run.passedOver()
          .forEach(
              passed ->
                  add(row, "passedOver", passed.component())
                      .put("version", passed.version())
                      .put("rule", passed.rule()));
    }
  }

  private static void describeSchedule(ShootPlan.Scheduled plan, ObjectNode row) {
    MaintenanceWindow window = plan.window();
    Instant time = plan.next().time();
    Instant begin = window.allowsStartAt(time) ? window.lastBegin(time) : window.nextBegin(time);
    row.put("held", plan.hold())
        .put("nextRun", time.toString())
        .putObject("nextWindow")
        .put("begin", begin.toString())
        .put("end", begin.plus(window.length()).toString());
    for (ShootPlan.Upgrade upgrade : plan.upgrades()) {
      Update update = upgrade.update();
      add(row, "upgrades", update.component())
          .put("time", upgrade.time().toString())
          .put("from", update.from())
          .put("to", update.error() == null ? update.to() : null)
          .put("forced", update.forced())
          .put("reason", update.reason())
          .put("error", update.error());
    }
  }

  private static ObjectNode add(ObjectNode row, String list, VersionedPart component) {
    return row.withArrayProperty(list)
        .addObject()
        .put("component", component.isImage() ? "image" : "kubernetes")
        .put("pool", component.pool())
        .put("image", component.image());
  }
}
