package dev.trowel.core.internal.lifecycle;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.MetadataPatch;
import dev.trowel.core.internal.client.ObjectGoneException;
import dev.trowel.core.internal.client.Writer;
import dev.trowel.core.internal.decision.Decision;
import dev.trowel.core.internal.decision.Requests;
import dev.trowel.core.internal.decision.Step;
import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.internal.failure.Failure;
import dev.trowel.core.internal.json.Json;
import dev.trowel.core.internal.runtime.Cancellation;
import dev.trowel.core.internal.runtime.Outcome;
import dev.trowel.core.internal.status.Report;
import dev.trowel.core.internal.status.StatusPatches;
import dev.trowel.core.internal.time.GoDurations;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.resource.ApiObject;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out the steps of one decision. It is the one place where an exception becomes a status.
 */
final class Pass<R extends ExtensionResource<?, ?>> {
  private static final Logger LOG = LoggerFactory.getLogger(Pass.class);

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

  private final Provider<R> provider;
  private final Decision decision;
  private final Writer<R> writer;
  private final PassContext<R> context;
  private final Cancellation cancellation;
  private final String finalizer;

  Pass(
      Provider<R> provider,
      Decision decision,
      Writer<R> writer,
      PassContext<R> context,
      Cancellation cancellation) {
    this.provider = provider;
    this.decision = decision;
    this.writer = writer;
    this.context = context;
    this.cancellation = cancellation;
    this.finalizer = provider.kind().finalizer();
  }

  Outcome perform() {
    try {
      for (Step step : decision.steps()) {
        if (cancellation.isAtLeast(Cancellation.Reason.LEASE_LOST)) {
          cancellation.check();
        }
        take(step);
      }
      return new Outcome.Done();
    } catch (Ended early) {
      return early.outcome;
    }
  }

  private void take(Step step) {
    switch (step) {
      case MARK_PROCESSING ->
          whileDecided(
              Api.Part.STATUS,
              now -> status(now, Report.processing(run().type(), wording().processing())));
      case CLAIM ->
          whileDecided(Api.Part.MAIN, now -> withoutReconcile(now).addFinalizer(finalizer).build());
      case DROP_RECONCILE -> whileDecided(Api.Part.MAIN, now -> withoutReconcile(now).build());
      case VALIDATE -> call(wording().invalid(), resource -> provider.validate(resource, context));
      case ACT ->
          call(wording().error(), resource -> provider.call(run().verb(), resource, context));
      case MARK_SUCCEEDED -> {
        report(Report.success(run().type(), wording().success(), context.resource().generation()));
        LOG.info("{}", wording().success());
      }
      case REMOVE_FINALIZER ->
          writer.patch(
              Api.Part.MAIN,
              Writer.Guard.VERSION,
              now -> new MetadataPatch(now).removeFinalizer(finalizer).build());
      case REMOVE_ANNOTATION ->
          writer.patch(Api.Part.MAIN, Writer.Guard.VERSION, this::withoutServedRequest);
    }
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
          if (!Decision.of(now, finalizer, context::cluster).equals(decision)) {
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
        run().verb() == Verb.MIGRATE
            ? Annotations.OPERATION_MIGRATE
            : Annotations.OPERATION_RESTORE;
    return Requests.isStill(context.resource(), now)
        ? new MetadataPatch(now).removeAnnotation(Annotations.OPERATION, served).build()
        : Json.object();
  }

  private void call(String errorPrefix, ProviderCode<R> code) {
    R resource = context.resource();
    try {
      cancellation.interruptibly(
          () -> {
            code.run(resource);
            return true;
          });
    } catch (Throwable thrown) {
      throw new Ended(failed(errorPrefix, thrown));
    }
  }

  private Outcome failed(String prefix, Throwable thrown) {
    Outcome failed = new Outcome.Failed(context.redactor().clean(thrown));
    if (cancellation.isAtLeast(Cancellation.Reason.SHUTDOWN)) {
      return failed; // The status stays Processing, and the next leader resumes.
    }
    Failure failure = Failure.of(thrown, provider.knownCodes());
    String message = context.redactor().clean(failure.message());
    try {
      report(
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
        "{}: {}; trying again in {}", prefix, message, GoDurations.format(failure.retryDelay()));
    return new Outcome.After(failure.retryDelay());
  }

  private void report(Report report) {
    writer.patch(Api.Part.STATUS, Writer.Guard.IDENTITY, now -> status(now, report));
  }

  private ObjectNode status(R now, Report report) {
    return StatusPatches.reporting(
        now, report, provider.clock().instant(), status -> status.setAll(context.results()));
  }

  private Decision.Run run() {
    return (Decision.Run) decision;
  }

  private ExtensionKind.Wording wording() {
    return provider.kind().wording().apply(run().verb());
  }
}
