package dev.trowel.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.trowel.maintenance.decision.MaintenanceDecision;
import dev.trowel.maintenance.decision.MaintenanceDecision.PassedOver;
import dev.trowel.maintenance.decision.MaintenanceWindow;
import dev.trowel.maintenance.decision.Result;
import dev.trowel.maintenance.decision.Update;
import dev.trowel.maintenance.decision.VersionedPart;
import dev.trowel.maintenance.plan.ShootPlan;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A plan as a table, for people. */
final class PlanTable {
  private static final DateTimeFormatter MINUTE =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final Table table = new Table("SHOOT", "WHEN (UTC)", "KIND", "CHANGE");
  private final boolean explain;

  /** What the next line shows in the first two columns. Each is shown once. */
  private String shoot = "";

  private String time = "";

  PlanTable(boolean explain) {
    this.explain = explain;
  }

  void add(ShootPlan plan) {
    shoot = plan.shoot().toString();
    time = "-";
    if (plan instanceof ShootPlan.Scheduled scheduled) {
      addRuns(scheduled);
    } else if (plan instanceof ShootPlan.Unplannable unplannable) {
      line("ERROR", unplannable.cause());
    } else {
      line("none", "it is being deleted");
    }
  }

  void print(PrintWriter out) {
    table.print(out);
  }

  private void addRuns(ShootPlan.Scheduled plan) {
    MaintenanceDecision next = plan.next();
    time = when(next.time(), plan.window());
    if (next.report().isEmpty()) {
      line("none", "stays on Kubernetes " + next.kubernetesVersion());
    }
    next.results().forEach(this::addResult);
    next.notes().forEach(note -> line("note", note));
    plan.assumptions().forEach(assumption -> line("assumed", assumption));
    if (plan.hold() != null) {
      line("note", "Trowel's controller holds it back, because " + plan.hold());
    }
    if (!plan.window().isAcceptedByGardener()) {
      line("note", "Gardener accepts only windows of 30 minutes to 6 hours");
    }
    if (explain) {
      addExplanation(next.passedOver());
    }
    Instant shown = next.time();
    for (ShootPlan.Upgrade upgrade : plan.upgrades()) {
      if (upgrade.time().isAfter(next.time())) {
        time = upgrade.time().equals(shown) ? "" : when(upgrade.time(), plan.window());
        shown = upgrade.time();
        addResult(upgrade.update());
      }
    }
  }

  private void addResult(Result result) {
    if (!(result instanceof Update update)) {
      line(result.error() == null ? "rotation" : "FAILS", result.description());
    } else if (update.error() != null) {
      line("FAILS", "%s %s: %s".formatted(name(update.component()), update.from(), update.error()));
    } else if (update.moves()) {
      line(
          update.forced() ? "FORCED" : "auto",
          "%s %s -> %s: %s"
              .formatted(name(update.component()), update.from(), update.to(), update.reason()));
    } else {
      line(
          "none",
          "%s %s: it cannot pass the control plane"
              .formatted(name(update.component()), update.from()));
    }
  }

  private void addExplanation(List<PassedOver> passedOver) {
    passedOver.stream()
        .collect(
            groupingBy(
                passed -> List.of(name(passed.component()), passed.rule()),
                LinkedHashMap::new,
                Collectors.mapping(PassedOver::version, joining(", "))))
        .forEach(
            (group, versions) ->
                line("not", "%s %s: %s".formatted(group.get(0), versions, group.get(1))));
  }

  private void line(String kind, String text) {
    table.add(shoot, time, kind, text);
    shoot = "";
    time = "";
  }

  private static String when(Instant start, MaintenanceWindow window) {
    return MINUTE.format(start)
        + (window.allowsStartAt(start)
            ? "-" + window.end().truncatedTo(ChronoUnit.MINUTES)
            : " now");
  }

  private static String name(VersionedPart component) {
    return requireNonNullElse(component.image(), "Kubernetes")
        + (component.pool() == null ? "" : " (" + component.pool() + ")");
  }
}
