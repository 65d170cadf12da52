package dev.trowel.core.internal.lifecycle;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.ApiFailures;
import dev.trowel.core.internal.client.MetadataPatch;
import dev.trowel.core.internal.client.ObjectGoneException;
import dev.trowel.core.internal.client.Writer;
import dev.trowel.core.internal.decision.Decision;
import dev.trowel.core.internal.decision.Requests;
import dev.trowel.core.internal.decision.Step;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.internal.decision.Verdict;
import dev.trowel.core.internal.failure.Failure;
import dev.trowel.core.internal.failure.Loggable;
import dev.trowel.core.internal.json.Json;
import dev.trowel.core.internal.lifecycle.ExtensionKind.Line;
import dev.trowel.core.internal.runtime.Cancellation;
import dev.trowel.core.internal.runtime.Outcome;
import dev.trowel.core.internal.status.Report;
import dev.trowel.core.internal.status.StatusPatches;
import dev.trowel.core.internal.time.GoDurations;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.ResultField;
import dev.trowel.core.resource.ApiObject;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out the steps of one decision. It is the one place where an exception becomes a status.
 */
final class Pass<R extends ExtensionResource<?, ?>> implements Operation<R> {
  private static final Logger LOG = LoggerFactory.getLogger(Pass.class);

  /** How long a cancelled call may take to stop before its status says that it does not. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  /** What etcd stores by default. */
  private static final int LARGEST_RESULTS = 1536 * 1024;

  /** Ends the pass before its last step. */
  private static final class Ended extends RuntimeException {
    private final transient Outcome outcome;

    Ended(Outcome outcome) {
      super(null, null, false, false);
      this.outcome = outcome;
    }
  }

  private interface ProviderCode<R> {
    void run(R resource) throws Exception;
  }

  private final Api api;
  private final Provider<R> provider;
  private final ExtensionKind<R> kind;
  private final Decision decision;
  private final Writer<R> writer;
  private final PassContext<R> context;
  private final Cancellation cancellation;
  private final List<Condition> conditions = new ArrayList<>();
  private @Nullable Duration repeat;

  Pass(
      Api api,
      Provider<R> provider,
      Decision decision,
      Writer<R> writer,
      PassContext<R> context,
      Cancellation cancellation) {
    this.api = api;
    this.provider = provider;
    this.kind = provider.kind();
    this.decision = decision;
    this.writer = writer;
    this.context = context;
    this.cancellation = cancellation;
  }

  Outcome perform() {
    try {
      decision.steps().forEach(this::take);
    } catch (Ended early) {
      return early.outcome;
    }
    Duration resync = provider.resync();
    return resync != null && decision instanceof Decision.Run && verb() == Verb.RECONCILE
        ? new Outcome.After(resync)
        : new Outcome.Done();
  }

  private void take(Step step) {
    requireLease();
    switch (step) {
      case MARK_PROCESSING ->
          whileDecided(
              Api.Part.STATUS,
              now -> status(now, Report.processing(run().type(), line(Line.PROCESSING))));
      case CLAIM ->
          whileDecided(
              Api.Part.MAIN, now -> withoutReconcile(now).addFinalizer(kind.finalizer()).build());
      case DROP_RECONCILE -> whileDecided(Api.Part.MAIN, now -> withoutReconcile(now).build());
      case PREPARE -> prepare();
      case ACT -> {
        call(line(Line.ERROR), resource -> provider.call(verb(), resource, context));
        requireLease();
        kind.hooks.outcome(this, true);
      }
      case MARK_SUCCEEDED -> {
        write(Report.success(run().type(), line(Line.SUCCESS), context.resource().generation()));
        LOG.info("{}", line(Line.SUCCESS));
        if (repeat != null) {
          throw new Ended(new Outcome.After(repeat));
        }
      }
      case RELEASE -> release();
      case REMOVE_ANNOTATION ->
          writer.patch(Api.Part.MAIN, Writer.Guard.VERSION, this::withoutServedRequest);
    }
  }

  private void requireLease() {
    if (cancellation.isAtLeast(Cancellation.Reason.LEASE_LOST)) {
      cancellation.check();
    }
  }

  private void prepare() {
    Verdict verdict = kind.hooks.prepare(this);
    if (verdict == Verdict.RELEASE) {
      release();
    }
    if (verdict != Verdict.PROCEED) {
      throw new Ended(new Outcome.Done());
    }
    if (verb().builds()) {
      call(line(Line.INVALID), resource -> provider.validate(resource, context));
    }
  }

  private void release() {
    kind.hooks.release(api, resource());
    boolean all =
        kind.is(Trait.MIGRATE_DROPS_ALL_FINALIZERS)
            && decision instanceof Decision.Run
            && verb() == Verb.MIGRATE;
    writer.patch(
        Api.Part.MAIN,
        Writer.Guard.VERSION,
        now ->
            (all
                    ? new MetadataPatch(now).finalizers(List.of())
                    : new MetadataPatch(now).removeFinalizer(kind.finalizer()))
                .build());
  }

  /**
   * A write that follows from the decision. If the object has changed so that it no longer does,
   * the pass starts over.
   */
  private void whileDecided(Api.Part part, Function<R, ObjectNode> change) {
    writer.patch(
        part,
        Writer.Guard.VERSION,
        now -> {
          if (!kind.decide(now, context::findCluster).equals(decision)) {
            throw new Ended(new Outcome.Again());
          }
          return change.apply(now);
        });
  }

  private static MetadataPatch withoutReconcile(ApiObject resource) {
    return new MetadataPatch(resource)
        .removeAnnotation(Annotations.OPERATION, Annotations.OPERATION_RECONCILE);
  }

  private ObjectNode withoutServedRequest(R now) {
    String served =
        verb() == Verb.MIGRATE ? Annotations.OPERATION_MIGRATE : Annotations.OPERATION_RESTORE;
    return Requests.isStill(context.resource(), now)
        ? new MetadataPatch(now).removeAnnotation(Annotations.OPERATION, served).build()
        : Json.object();
  }

  private void call(String errorPrefix, ProviderCode<R> code) {
    R resource = context.resource();
    AtomicBoolean running = new AtomicBoolean(true);
    cancellation.afterCancel(PATIENCE, why -> reportOverdue(running, errorPrefix, why));
    try {
      cancellation.interruptibly(
          () -> {
            try {
              code.run(resource);
            } finally {
              synchronized (this) {
                running.set(false);
              }
            }
            return true;
          });
    } catch (Throwable thrown) {
      running.set(false);
      throw new Ended(failed(errorPrefix, thrown));
    }
  }

  /** The lock keeps this report from following the outcome of the call. */
  private synchronized void reportOverdue(AtomicBoolean running, String prefix, String why) {
    if (running.get() && !cancellation.isAtLeast(Cancellation.Reason.SHUTDOWN)) {
      String message = why + ", but the call has not stopped; it is repeated once it has";
      LOG.error("{}: {}", context.resource(), message);
      Report report =
          Report.error(run().type(), prefix, message, List.of(), context.resource().generation());
      try {
        writer.patch(
            Api.Part.STATUS,
            Writer.Guard.IDENTITY,
            now -> StatusPatches.reporting(now, report, provider.clock().instant(), status -> {}));
      } catch (RuntimeException e) {
        cancellation.afterCancel(PATIENCE, again -> reportOverdue(running, prefix, why));
      }
    }
  }

  private Outcome failed(String prefix, Throwable thrown) {
    Loggable cause = context.redactor().clean(thrown);
    Outcome failed = new Outcome.Failed(cause);
    if (cancellation.isAtLeast(Cancellation.Reason.SHUTDOWN)) {
      return failed; // The status stays Processing, and the next leader resumes.
    }
    Failure failure = Failure.of(thrown, provider.knownCodes(), context.redactor()::clean);
    String message = failure.message();
    try {
      kind.hooks.outcome(this, false);
      write(
          Report.error(
              run().type(), prefix, message, failure.codes(), context.resource().generation()));
    } catch (ObjectGoneException e) {
      throw e;
    } catch (RuntimeException e) {
      LOG.error("The failure could not be written to the status: {}", Failure.messageOf(e));
    }
    if (failure.retryDelay() == null) {
      return failed;
    }
    LOG.info(
        "{}: {}; trying again in {}",
        prefix,
        cause.summary(),
        GoDurations.format(failure.retryDelay()));
    return new Outcome.After(failure.retryDelay());
  }

  /**
   * Conditions are a list that others write too. Results that the server refuses become the error.
   */
  private void write(Report report) {
    try {
      if (Json.text(context.statusFields()).getBytes(UTF_8).length > LARGEST_RESULTS) {
        // A server hangs up on a request far above its limit, which would look like an outage.
        throw new KubernetesClientException("they are larger than 1.5 MiB", 413, null);
      }
      writer.patch(
          Api.Part.STATUS,
          conditions.isEmpty() ? Writer.Guard.IDENTITY : Writer.Guard.VERSION,
          now -> status(now, report));
    } catch (KubernetesClientException e) {
      if (!(ApiFailures.isRefusal(e) || ApiFailures.isTooLarge(e))
          || context.statusFields().isEmpty()) {
        throw e;
      }
      context.statusFields().clear();
      if (report.state().equals(OperationState.SUCCEEDED)) {
        conditions.clear();
        throw new Ended(
            failed(
                line(Line.ERROR),
                new ExtensionException("its results are refused: " + ApiFailures.messageOf(e))));
      }
      LOG.error("The results of the failed call are refused: {}", ApiFailures.messageOf(e));
      write(report);
    }
  }

  private ObjectNode status(R now, Report report) {
    Instant time = provider.clock().instant();
    return StatusPatches.reporting(
        now,
        report,
        time,
        status -> {
          status.setAll(context.statusFields());
          conditions.forEach(condition -> StatusPatches.setCondition(status, condition, time));
        });
  }

  private Decision.Run run() {
    return (Decision.Run) decision;
  }

  private String line(Line line) {
    return kind.line(verb(), line);
  }

  @Override
  public R resource() {
    return writer.current();
  }

  @Override
  public Verb verb() {
    return run().verb();
  }

  @Override
  public Api api() {
    return api;
  }

  @Override
  public <T> Optional<T> result(ResultField<T> field) {
    return context.result(field);
  }

  @Override
  public void attempt(String errorPrefix, Runnable work) {
    call(errorPrefix, resource -> work.run());
  }

  @Override
  public void writeMetadata(Function<R, ObjectNode> change) {
    writer.patch(Api.Part.MAIN, Writer.Guard.VERSION, change);
  }

  @Override
  public void writeStatus(Consumer<ObjectNode> edit) {
    writer.patch(Api.Part.STATUS, Writer.Guard.IDENTITY, now -> StatusPatches.editing(now, edit));
  }

  @Override
  public void report(String field, Object value) {
    context.statusFields().put(field, Json.tree(value));
  }

  @Override
  public void report(Condition condition) {
    conditions.add(condition);
  }

  @Override
  public void repeatAfter(Duration delay) {
    repeat = delay;
  }
}
