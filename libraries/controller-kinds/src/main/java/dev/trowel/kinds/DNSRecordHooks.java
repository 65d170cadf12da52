package dev.trowel.kinds;

import dev.trowel.core.error.WaitTimeoutException;
import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.internal.decision.Verdict;
import dev.trowel.core.internal.lifecycle.Hooks;
import dev.trowel.core.internal.lifecycle.Operation;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ConditionStatus;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.OperationType;
import java.io.EOFException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.http.HttpTimeoutException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Maintains the condition {@code Created}, so that a record that was never created needs no
 * deletion in the cloud.
 */
final class DNSRecordHooks implements Hooks<DNSRecord> {
  private static final String CREATED = "Created";
  private static final List<Class<? extends Exception>> NO_ANSWER =
      List.of(
          EOFException.class,
          HttpTimeoutException.class,
          InterruptedException.class,
          InterruptedIOException.class,
          SocketException.class,
          TimeoutException.class,
          WaitTimeoutException.class);

  /** An attempt that a crash has cut short may have created the record after all. */
  @Override
  public Verdict guard(DNSRecord record, Verb verb) {
    boolean inDoubt =
        record
            .lastOperation()
            .filter(
                last ->
                    last.state().equals(OperationState.PROCESSING)
                        || last.type().equals(OperationType.DELETE))
            .isPresent();
    return verb != Verb.MIGRATE
            && record.isDeleting()
            && !inDoubt
            && created(record).equals(Optional.of(ConditionStatus.FALSE))
        ? Verdict.RELEASE
        : Verdict.PROCEED;
  }

  @Override
  public void outcome(Operation<DNSRecord> operation, @Nullable Throwable failure) {
    if (!operation.verb().builds()) {
      return;
    }
    Optional<ConditionStatus> created = created(operation.resource());
    if (failure == null) {
      operation.report(
          Condition.of(
              CREATED,
              ConditionStatus.TRUE,
              "Success",
              "Record was created successfully in infrastructure at least once"));
    } else if (isUnanswered(failure) && !created.equals(Optional.of(ConditionStatus.TRUE))) {
      operation.report(
          Condition.of(
              CREATED,
              ConditionStatus.UNKNOWN,
              "NoAnswer",
              "An attempt to create the record got no answer, and may have succeeded"));
    } else if (created.isEmpty()) {
      operation.report(
          Condition.of(
              CREATED,
              ConditionStatus.FALSE,
              "Error",
              "Error on initial record creation in infrastructure"));
    }
  }

  /** Whether a request may have been carried out, although the call has failed. */
  private static boolean isUnanswered(Throwable failure) {
    return ExceptionUtils.stream(failure)
        .anyMatch(cause -> NO_ANSWER.stream().anyMatch(type -> type.isInstance(cause)));
  }

  private static Optional<ConditionStatus> created(DNSRecord record) {
    return record.conditions().stream()
        .filter(condition -> condition.type().equals(CREATED))
        .map(Condition::status)
        .findFirst();
  }
}
