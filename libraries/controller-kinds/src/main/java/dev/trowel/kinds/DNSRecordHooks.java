package dev.trowel.kinds;

import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.internal.decision.Verdict;
import dev.trowel.core.internal.lifecycle.Hooks;
import dev.trowel.core.internal.lifecycle.Operation;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ConditionStatus;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.OperationType;
import java.util.Optional;

/** Keeps the condition {@code Created}, which spares a record that never was from its deletion. */
final class DNSRecordHooks implements Hooks<DNSRecord> {
  private static final String CREATED = "Created";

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
  public void outcome(Operation<DNSRecord> operation, boolean succeeded) {
    if (operation.verb().builds() && succeeded) {
      operation.report(
          Condition.of(
              CREATED,
              ConditionStatus.TRUE,
              "Success",
              "Record was created successfully in infrastructure at least once"));
    } else if (operation.verb().builds() && created(operation.resource()).isEmpty()) {
      operation.report(
          Condition.of(
              CREATED,
              ConditionStatus.FALSE,
              "Error",
              "Error on initial record creation in infrastructure"));
    }
  }

  private static Optional<ConditionStatus> created(DNSRecord record) {
    return record.conditions().stream()
        .filter(condition -> condition.type().equals(CREATED))
        .map(Condition::status)
        .findFirst();
  }
}
