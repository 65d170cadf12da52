package dev.trowel.core.internal.lifecycle;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.ObjectGoneException;
import dev.trowel.core.client.Writer;
import dev.trowel.core.internal.decision.Decision;
import dev.trowel.core.internal.lifecycle.ExtensionKind.Line;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.progress.ProgressThrottle;
import dev.trowel.core.internal.status.Report;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.LastOperation;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.reconcile.Tasks;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One reconcile's reports in the status, and the results that ride with its outcome. Thread-safe.
 */
final class StatusWrites<R extends ExtensionResource<?, ?>> implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StatusWrites.class);

  /** What etcd stores by default. A server hangs up on a request far above that. */
  private static final int LARGEST_RESULTS = 1536 * 1024;

  /** How long a cancelled call may take to stop before its status says that it does not. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  /**
   * Being superseded is routine, so a step may finish its request to the cloud without an error.
   */
  private static final Duration PATIENCE_IF_SUPERSEDED = Duration.ofMinutes(1);

  final Map<String, JsonNode> results = new ConcurrentHashMap<>();
  final List<Condition> conditions = new CopyOnWriteArrayList<>();
  final CallProgress shown;
  private final ProgressThrottle progress;
  private final Provider<R> provider;
  private final Decision.Run run;
  private final Writer<R> writer;
  private final Tasks tasks;
  private boolean ended;

  StatusWrites(Provider<R> provider, Decision.Run run, Writer<R> writer, Tasks tasks) {
    this.provider = provider;
    this.run = run;
    this.writer = writer;
    this.tasks = tasks;
    this.progress = new ProgressThrottle(tasks, Duration.ofSeconds(1), this::writeProgress);
    this.shown = new CallProgress(line(Line.PROCESSING), progress::report);
  }

  String line(Line line) {
    return provider.kind().line(run.verb(), line);
  }

  ObjectNode processing(R now) {
    return Report.processing(run.type(), line(Line.PROCESSING))
        .patchFor(now, provider.clock().instant(), status -> {});
  }

  /** Writes the success, unless the server refuses the results. Then it returns why. */
  Optional<String> succeed(long generation) {
    return writeWithResults(Report.success(run.type(), line(Line.SUCCESS), generation));
  }

  /** Ends the reports of progress, and tells whether the status shows this very success already. */
  boolean hasNothingNew() {
    close();
    R now = writer.current();
    JsonNode stored = now.json().path("status");
    return now.lastOperation().filter(LastOperation::succeeded).isPresent()
        && conditions.isEmpty()
        && results.entrySet().stream()
            .allMatch(result -> result.getValue().equals(stored.get(result.getKey())));
  }

  /** Writes the error, without the results if the server refuses them. */
  void fail(String prefix, Failure failure, long generation) {
    Report report =
        Report.error(run.type(), prefix, failure.message(), failure.codes(), generation);
    writeWithResults(report)
        .ifPresent(
            refusal -> {
              LOG.error("{}: The results of the failed call are refused", writer.current());
              writeAlone(report);
            });
  }

  /** Writes the results so far, unless they are stored already. The last operation stays. */
  void writeResults() {
    writer.editStatusJson(Writer.Guard.IDENTITY, status -> status.setAll(results));
  }

  /** Reports it if a cancelled reconcile goes on. */
  void watchOverrun(Pass pass, BooleanSupplier superseded, long generation) {
    pass.onCancel(
        reason ->
            tasks.after(
                superseded.getAsBoolean() ? PATIENCE_IF_SUPERSEDED : PATIENCE,
                () -> reportOverrun(pass, reason, generation)));
  }

  /** From here on, only the outcome is written. */
  @Override
  public void close() {
    progress.close();
    synchronized (this) {
      ended = true;
    }
  }

  /** The lock keeps this report from following the outcome. */
  private synchronized void reportOverrun(Pass pass, String reason, long generation) {
    if (ended || pass.isStopping()) {
      return;
    }
    progress.close();
    String message = reason + ", but the call has not stopped; it is repeated once it has";
    LOG.error("{}: {}", writer.current(), message);
    try {
      writeAlone(Report.error(run.type(), line(Line.ERROR), message, List.of(), generation));
    } catch (ObjectGoneException e) {
      ended = true;
    } catch (RuntimeException e) {
      watchOverrun(pass, () -> false, generation);
    }
  }

  private void writeProgress(int percent, String description) {
    try {
      writeAlone(Report.progress(run.type(), percent, description));
    } catch (RuntimeException e) {
      LOG.warn("{}: The progress could not be written: {}", writer.current(), Failure.messageOf(e));
    }
  }

  private void writeAlone(Report report) {
    writer.patch(
        Writer.Part.STATUS,
        Writer.Guard.IDENTITY,
        now -> report.patchFor(now, provider.clock().instant(), status -> {}));
  }

  /** Returns why the results were refused, if they were. They are then dropped. */
  private Optional<String> writeWithResults(Report report) {
    close();
    String refusal = "they are larger than 1.5 MiB";
    try {
      if (Json.text(List.of(results, conditions)).getBytes(UTF_8).length <= LARGEST_RESULTS) {
        // Conditions are a list that others write too.
        writer.patch(
            Writer.Part.STATUS,
            conditions.isEmpty() ? Writer.Guard.IDENTITY : Writer.Guard.VERSION,
            now -> withResults(now, report));
        return Optional.empty();
      }
    } catch (KubernetesClientException e) {
      if (!ApiFailure.isRefusal(e) || (results.isEmpty() && conditions.isEmpty())) {
        throw e;
      }
      refusal = ApiFailure.messageOf(e);
    }
    results.clear();
    conditions.clear();
    return Optional.of(refusal);
  }

  private ObjectNode withResults(R now, Report report) {
    Instant time = provider.clock().instant();
    return report.patchFor(
        now,
        time,
        status -> {
          status.setAll(results);
          conditions.forEach(condition -> condition.storeIn(status, time));
        });
  }
}
