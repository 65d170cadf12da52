package dev.trowel.cli;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.internal.shared.selector.LabelSelectors;
import dev.trowel.core.model.Shoot;
import dev.trowel.maintenance.decision.Rotation;
import dev.trowel.maintenance.decision.Update;
import dev.trowel.maintenance.plan.Planner;
import dev.trowel.maintenance.plan.ShootPlan;
import dev.trowel.runner.internal.Commands;
import dev.trowel.runner.internal.ConnectionFlags;
import dev.trowel.runner.internal.Logs;
import dev.trowel.runner.internal.UsageException;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code trowel maintenance plan}. */
@Command(
    name = "plan",
    abbreviateSynopsis = true,
    description = {
      "Shows what maintenance will do to each Shoot. It changes nothing.",
      "Shoots come from the files if those have any, and otherwise from the garden. A profile in a"
          + " file replaces the live one."
    })
final class MaintenancePlanCommand implements Callable<Integer> {
  enum Finding {
    FORCED,
    FAILED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Mixin ConnectionFlags connection = new ConnectionFlags();
  @Mixin MaintenanceFlags settings = new MaintenanceFlags();

  @Option(
      names = {"-f", "--filename"},
      arity = "1..*",
      paramLabel = "FILE",
      description = "YAML or JSON: a file, a directory, or - for standard input.")
  List<String> files = new ArrayList<>();

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "Only the Shoots of this namespace. Default: all.")
  String namespace = "";

  @Option(
      names = {"-l", "--selector"},
      paramLabel = "SELECTOR",
      description = "Only the Shoots with these labels.")
  String selector = "";

  @Option(
      names = "--at",
      paramLabel = "TIME",
      description =
          "Plan as at this time: 2026-03-01T12:00:00Z, or a date for its start in UTC. Default:"
              + " now.")
  @Nullable String at;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description =
          "Play the nights forward to this time, or to the end of this date, and list every"
              + " upgrade.")
  @Nullable String until;

  @Option(
      names = "--explain",
      description =
          "For each version that the next run passes over, show the rule that excludes it.")
  boolean explain;

  @Option(
      names = "--fail-on",
      split = ",",
      paramLabel = "WHAT",
      description =
          "Exit with 1 if an upgrade is forced, or if something would fail:"
              + " ${COMPLETION-CANDIDATES}.")
  Set<Finding> failOn = new HashSet<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORM",
      description = "${COMPLETION-CANDIDATES}. Default: table.")
  Output output = Output.TABLE;

  @CommandLine.Spec CommandLine.Model.@Nullable CommandSpec spec;

  private final Map<Finding, Integer> findings = new EnumMap<>(Finding.class);

  @Override
  public Integer call() {
    Logs.configure(Logs.Threshold.ERROR, Logs.Format.TEXT);
    Instant start =
        at == null
            ? Instant.now().truncatedTo(ChronoUnit.SECONDS)
            : time("--at", at, LocalTime.MIDNIGHT);
    Optional<Instant> end =
        Optional.ofNullable(until).map(text -> time("--until", text, LocalTime.MAX));
    if (end.isPresent() && end.get().isBefore(start)) {
      throw new UsageException("--until " + until + " is before the start of the plan, " + start);
    }
    Predicate<Map<String, String>> matches = Commands.checked(() -> LabelSelectors.parse(selector));
    CommandLine console = requireNonNull(spec).commandLine();
    Consumer<String> warn = message -> Commands.warn(console, message);
    try (PlanSources sources = new PlanSources(files, connection, warn)) {
      Planner planner =
          Planner.of(settings.step(), sources.profiles())
              .withSyncPeriodOverwriteRespected(settings.respectIgnore);
      List<GardenFiles.Entry> shoots = sources.shoots(namespace, selector, matches);
      if (shoots.isEmpty()) {
        warn.accept("no Shoot was found");
      }
      print(
          shoots.stream().map(entry -> counted(plan(planner, entry, start, end))),
          console.getOut());
    }
    console.getOut().flush();
    findings.keySet().retainAll(failOn);
    findings.forEach(
        (finding, count) ->
            warn.accept(
                "--fail-on %s: %d %s".formatted(finding, count, count == 1 ? "Shoot" : "Shoots")));
    return findings.isEmpty() ? 0 : 1;
  }

  private static ShootPlan plan(
      Planner planner, GardenFiles.Entry entry, Instant start, Optional<Instant> end) {
    Shoot shoot = entry.shoot();
    if (shoot == null) {
      return new ShootPlan.Unplannable(entry.key(), entry.problem());
    }
    return end.isEmpty() ? planner.plan(shoot, start) : planner.plan(shoot, start, end.get());
  }

  private void print(Stream<ShootPlan> plans, PrintWriter out) {
    if (output == Output.TABLE) {
      PlanTable table = new PlanTable(explain);
      plans.forEach(table::add);
      table.print(out);
    } else {
      output.printList(plans.map(new PlanJson(explain)::row), out);
    }
  }

  @CanIgnoreReturnValue
  private ShootPlan counted(ShootPlan plan) {
    boolean failed = plan instanceof ShootPlan.Unplannable;
    if (plan instanceof ShootPlan.Scheduled scheduled) {
      List<Update> updates = scheduled.upgrades().stream().map(ShootPlan.Upgrade::update).toList();
      if (updates.stream().anyMatch(Update::forced)) {
        findings.merge(Finding.FORCED, 1, Integer::sum);
      }
      failed =
          Stream.concat(
                  updates.stream(),
                  scheduled.next().results().stream().filter(Rotation.class::isInstance))
              .anyMatch(result -> result.error() != null);
    }
    if (failed) {
      findings.merge(Finding.FAILED, 1, Integer::sum);
    }
    return plan;
  }

  private static Instant time(String flag, String text, LocalTime ofADate) {
    try {
      if (text.matches("\\d{4}-.*")) {
        return text.length() > "2026-03-01".length()
            ? OffsetDateTime.parse(text).toInstant()
            : LocalDate.parse(text).atTime(ofADate).toInstant(ZoneOffset.UTC);
      }
    } catch (DateTimeParseException e) {
      // Reported below.
    }
    throw new UsageException(
        "%s: \"%s\" is neither a time such as 2026-03-01T12:00:00Z nor a date such as 2026-03-01"
            .formatted(flag, text));
  }
}
