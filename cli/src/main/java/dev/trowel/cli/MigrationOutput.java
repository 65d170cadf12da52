package dev.trowel.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import dev.trowel.storageclass.plan.ClassResult;
import dev.trowel.storageclass.plan.MigrationReport;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Prints the reports of a StorageClass migration. They are keyed by shoot, or by the empty name for
 * the cluster itself.
 */
record MigrationOutput(Output form, boolean plan, boolean seed) {
  /** EX_TEMPFAIL of sysexits.h. */
  static final int TRY_LATER = 75;

  static int exitCode(Collection<MigrationReport> reports) {
    if (reports.stream().anyMatch(MigrationReport::failed)) {
      return 1;
    }
    return reports.stream().anyMatch(report -> report.status() == MigrationReport.Status.TRY_LATER)
        ? TRY_LATER
        : 0;
  }

  void print(Map<String, MigrationReport> reports, PrintWriter out, Consumer<String> warn) {
    reports.forEach(
        (shoot, report) -> {
          String where = seed ? shoot + ": " : "";
          report.warnings().forEach(warning -> warn.accept(where + warning));
          report
              .openJournals()
              .forEach(
                  name ->
                      warn.accept(
                          where
                              + "the replacement of "
                              + name
                              + " was interrupted; apply or recover finishes it"));
          report.classes().stream()
              .filter(result -> result.previous() != null)
              .forEach(result -> warn.accept(where + result.name() + " was: " + result.previous()));
          if (!seed && report.status() != MigrationReport.Status.DONE) {
            warn.accept(
                (report.status() == MigrationReport.Status.TRY_LATER ? "try later: " : "")
                    + report.reason());
          }
        });
    if (form != Output.TABLE) {
      form.print(seed ? json(reports) : json(reports.values().iterator().next()), out);
    } else if (seed || reports.values().stream().anyMatch(report -> !report.classes().isEmpty())) {
      printTables(reports, out);
    }
    out.flush();
  }

  private void printTables(Map<String, MigrationReport> reports, PrintWriter out) {
    Table outcomes = new Table(row("SHOOT", "CLASS", plan ? "WOULD BE" : "OUTCOME", "REASON"));
    Table differences = new Table(row("SHOOT", "CLASS", "FIELD", "LIVE", "DESIRED", ""));
    reports.forEach(
        (shoot, report) -> {
          if (seed
              && (report.status() != MigrationReport.Status.DONE || report.classes().isEmpty())) {
            outcomes.add(shoot, "-", report.status().name(), report.reason());
          }
          for (ClassResult result : report.classes()) {
            outcomes.add(row(shoot, result.name(), result.outcome().name(), result.reason()));
            result
                .differences()
                .forEach(
                    difference ->
                        differences.add(
                            row(
                                shoot,
                                result.name(),
                                difference.field(),
                                cell(difference.live()),
                                cell(difference.desired()),
                                difference.driving() ? "<- replaces it" : "")));
          }
        });
    outcomes.print(out);
    if (plan
        && reports.values().stream()
            .flatMap(report -> report.classes().stream())
            .anyMatch(result -> !result.differences().isEmpty())) {
      out.println();
      differences.print(out);
    }
  }

  private String[] row(String... cells) {
    return seed ? cells : Arrays.copyOfRange(cells, 1, cells.length);
  }

  /** An annotation can be a whole document; the JSON form has it in full. */
  private static String cell(@Nullable String value) {
    return value == null ? "-" : com.google.common.base.Ascii.truncate(value, 60, "...");
  }

  private static JsonNode json(Map<String, MigrationReport> reports) {
    ObjectNode all = Json.object();
    ArrayNode shoots = all.putArray("shoots");
    reports.forEach((shoot, report) -> shoots.addObject().put("name", shoot).setAll(json(report)));
    return all;
  }

  private static ObjectNode json(MigrationReport report) {
    return (ObjectNode) Json.tree(report);
  }
}
