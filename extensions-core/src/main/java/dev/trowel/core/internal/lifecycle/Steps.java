package dev.trowel.core.internal.lifecycle;

import com.google.common.base.Suppliers;
import dev.trowel.core.Context;
import dev.trowel.core.client.ObjectGoneException;
import dev.trowel.core.client.Writer;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.decision.Decision;
import dev.trowel.core.internal.decision.Step;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.internal.decision.Verdict;
import dev.trowel.core.internal.lifecycle.ExtensionKind.Line;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.error.Redactor;
import dev.trowel.core.internal.shared.text.Excerpts;
import dev.trowel.core.internal.shared.time.Durations;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.Pass;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes the steps of one operation, in order. It is the one place where an exception becomes a
 * status. Each step returns the outcome if the reconcile ends with it.
 */
final class Steps<R extends ExtensionResource<?, ?>> {
  private static final Logger LOG = LoggerFactory.getLogger(Steps.class);
  private static final Optional<Outcome> GO_ON = Optional.empty();

  private interface ProviderCode<R> {
    void run(R resource, Context context) throws Exception;
  }

  private final Provider<R> provider;
  private final Hooks<R> hooks;
  private final Decision.Run run;
  private final Pass pass;
  private final String subject;
  private final MetadataWrites<R> metadata;
  private final StatusWrites<R> status;

  /**
   * Its first use fixes the version that the provider is handed; later writes do not change that
   * version.
   */
  private final Supplier<Operation<R>> operation;

  Steps(
      Provider<R> provider,
      Decision.Run run,
      Pass pass,
      Writer<R> writer,
      MetadataWrites<R> metadata,
      StatusWrites<R> status,
      Supplier<ReconcileContext<R>> newContext) {
    this.provider = provider;
    this.hooks = provider.kind().hooks;
    this.run = run;
    this.pass = pass;
    this.subject = writer.current().toString();
    this.metadata = metadata;
    this.status = status;
    this.operation =
        Suppliers.memoize(() -> new Operation<>(run.verb(), writer, status, newContext.get()));
  }

  /** Returns the outcome if the reconcile has ended before its last step. */
  Optional<Outcome> take() {
    try {
      Optional<Outcome> end = GO_ON;
      for (Step step : run.steps()) {
        end = end.or(() -> take(step));
      }
      return end;
    } finally {
      context().close();
    }
  }

  private Optional<Outcome> take(Step step) {
    LOG.debug("{}: Step {} of {}", subject, step, run.verb());
    return switch (step) {
      case MARK_PROCESSING ->
          startOverUnless(metadata.whileDecided(Writer.Part.STATUS, status::processing));
      case REREAD -> startOverUnless(metadata.reread());
      case CLAIM -> startOverUnless(metadata.claim());
      case DROP_RECONCILE -> startOverUnless(metadata.dropReconcile());
      case PREPARE -> prepare();
      case ACT -> call(Line.ERROR, this::act).or(this::storeResults);
      case MARK_SUCCEEDED -> succeed();
      case RELEASE -> {
        metadata.release(run.verb() == Verb.MIGRATE);
        yield GO_ON;
      }
      case REMOVE_ANNOTATION -> {
        metadata.removeRequest(
            context().resource(),
            run.verb() == Verb.MIGRATE
                ? Annotations.OPERATION_MIGRATE
                : Annotations.OPERATION_RESTORE);
        yield GO_ON;
      }
    };
  }

  private static Optional<Outcome> startOverUnless(boolean stillDecided) {
    return stillDecided ? GO_ON : Optional.of(Outcome.again());
  }

  private Optional<Outcome> prepare() {
    Verdict verdict;
    try {
      verdict = hooks.prepare(operation.get());
    } catch (HookFailure e) {
      return fail(e.prefix(), e.failure());
    }
    if (verdict == Verdict.RELEASE) {
      metadata.release(false);
    }
    if (verdict != Verdict.PROCEED) {
      LOG.info("Leaving {} alone, because there is nothing for the actuator to do", subject);
      return Optional.of(Outcome.done());
    }
    return run.verb().builds() ? call(Line.INVALID, provider::validate) : GO_ON;
  }

  private void act(R resource, Context context) throws Exception {
    if (run.verb() == Verb.FORCE_DELETE && !provider.kind().is(Trait.FORCED_BY_ITSELF)) {
      // Orphaning cannot be undone, so it never follows from a Cluster that may be outdated.
      var unused = context.findCluster();
    }
    provider.call(run.verb(), resource, context);
  }

  private Optional<Outcome> call(Line errorPrefix, ProviderCode<R> code) {
    ReconcileContext<R> context = context();
    try {
      return pass.interruptibly(
          () -> {
            code.run(context.resource(), context);
            return GO_ON;
          });
    } catch (Throwable thrown) {
      return fail(status.line(errorPrefix), thrown);
    }
  }

  private Optional<Outcome> storeResults() {
    try {
      hooks.outcome(operation.get(), null);
      return GO_ON;
    } catch (HookFailure e) {
      return fail(e.prefix(), e.failure());
    }
  }

  private Optional<Outcome> succeed() {
    Optional<Duration> repeat = operation.get().repeatDelay();
    if (run.verb() == Verb.RECONCILE) { // A restore that is repeated keeps its request.
      metadata.noteRepeat(repeat.isPresent());
    }
    if (repeat.isPresent() && run.steps().contains(Step.REREAD) && status.hasNothingNew()) {
      return repeat.map(Outcome::after);
    }
    Optional<String> refusal = status.succeed(context().resource().generation());
    if (refusal.isPresent()) {
      return fail(
          status.line(Line.ERROR),
          new ExtensionException("its results are refused: " + refusal.get()));
    }
    LOG.info("{}: {}", subject, status.line(Line.SUCCESS));
    return repeat.map(Outcome::after);
  }

  private Optional<Outcome> fail(String prefix, Throwable thrown) {
    Redactor redactor = context().redactor();
    Outcome failed = Outcome.failed(redactor.clean(thrown));
    if (pass.isStopping()) {
      return Optional.of(failed); // The status stays Processing, and the next leader resumes.
    }
    if (context().isSuperseded()) {
      return giveWay();
    }
    Failure failure = redactor.read(thrown, provider.knownCodes());
    try {
      hooks.outcome(operation.get(), thrown);
      status.fail(prefix, failure, context().resource().generation());
    } catch (ObjectGoneException e) {
      throw e;
    } catch (RuntimeException e) {
      Failure.log(
          LOG, subject + ": The failure could not be written to the status", redactor.clean(e));
    }
    if (failure.retryDelay().isEmpty()) {
      return Optional.of(failed);
    }
    Duration delay = failure.retryDelay().get();
    String message = Excerpts.of(failure.message(), 2_000);
    LOG.info("{}: {}: {}; trying again in {}", subject, prefix, message, Durations.format(delay));
    return Optional.of(Outcome.after(delay));
  }

  /**
   * The status stays {@code Processing}. The next call may need the results, as a deletion does.
   */
  private Optional<Outcome> giveWay() {
    LOG.info("{}: Starting over, because the request or its Cluster has changed", subject);
    status.close();
    try {
      status.writeResults();
    } catch (KubernetesClientException e) {
      Failure.log(
          LOG, subject + ": The results so far could not be stored", context().redactor().clean(e));
    }
    return Optional.of(Outcome.after(Duration.ZERO));
  }

  private ReconcileContext<R> context() {
    return operation.get().context();
  }
}
