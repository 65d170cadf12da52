package dev.trowel.storageclass;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.storageclass.internal.Rules;
import dev.trowel.storageclass.plan.ClassOutcome;
import dev.trowel.storageclass.plan.ClassResult;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Creates or replaces one class: journal, guarded delete, create. There is no lock. Whenever
 * another run gets in between, it reads the journal and then the class again, and decides anew.
 */
final class Replacement {
  private static final int ROUNDS = 3;

  private final ClassStore store;
  private final Recovery recovery;
  private final Rules rules;
  private final DesiredClasses desired;
  private final String name;

  /** The last change that the server has checked. */
  private Rules.Change validated;

  Replacement(Recovery recovery, DesiredClasses desired, Rules.Change validated) {
    this.store = recovery.store();
    this.rules = recovery.rules();
    this.recovery = recovery;
    this.desired = desired;
    this.name = validated.result().name();
    this.validated = validated;
  }

  /**
   * Raises a {@link KubernetesClientException} only while this run cannot have made the class
   * absent.
   */
  ClassResult carryOut() {
    try {
      for (int round = 0; round < ROUNDS; round++) {
        Optional<ClassResult> result = round();
        if (result.isPresent()) {
          return result.get();
        }
      }
      // Leaves no journal behind, and sees whether the other run wanted the same.
      Optional<ClassResult> last = recovery.settle(name);
      Rules.Change change = decide(store.classes());
      return last.orElse(
          change.body() == null
              ? change.result()
              : change.result().endedAs(ClassOutcome.CONFLICT, "others kept changing it"));
    } catch (ExtensionException badJournal) {
      return validated.result().endedAs(ClassOutcome.BLOCKED, Failure.messageOf(badJournal));
    }
  }

  /** Empty if another round is needed. */
  private Optional<ClassResult> round() {
    Optional<Journal> journal = store.journal(name);
    Map<String, ObjectNode> classes = store.classes();
    Rules.Change change = decide(classes);
    ObjectNode body = change.body();
    ObjectNode live = classes.get(name);
    if (journal.isPresent() && (live == null || body == null || !journal.get().isFor(live))) {
      // Another run's replacement may not be the one that we want, so that is looked at again.
      return recovery
          .settle(journal.get(), Optional.ofNullable(live))
          .filter(result -> result.outcome().isFailure() || decide(store.classes()).body() == null);
    }
    if (live == null && store.journal(name).isPresent()) {
      return Optional.empty(); // It only seemed to be missing: this is another run's gap.
    }
    if (body == null) {
      return Optional.of(change.result());
    }
    if (!body.equals(validated.body())) {
      Optional<KubernetesClientException> refusal = store.validate(body, live);
      if (refusal.isPresent()) {
        return Optional.of(blocked(change, refusal.get()));
      }
      validated = change;
    }
    return live == null ? create(change, body) : replace(change, journal.orElse(null), live, body);
  }

  private Optional<ClassResult> create(Rules.Change change, ObjectNode body) {
    try {
      return Optional.of(
          rules.isSatisfied(store.create(body), body)
              ? change.result()
              : change.result().endedAs(ClassOutcome.CONFLICT, "a webhook changed it"));
    } catch (KubernetesClientException e) {
      return ended(change, e);
    }
  }

  private Optional<ClassResult> replace(
      Rules.Change change, @Nullable Journal existing, ObjectNode live, ObjectNode body) {
    Journal journal;
    try {
      journal = store.write(existing, live, body);
    } catch (KubernetesClientException e) {
      return existing == null && ApiFailure.NOT_FOUND.is(e)
          ? Optional.of(blocked(change, e))
          : ended(change, e);
    }
    try {
      store.delete(live);
    } catch (KubernetesClientException e) {
      return afterUnclearDelete(change, journal, e);
    }
    return Optional.of(worded(change, recovery.fill(journal)));
  }

  private Optional<ClassResult> afterUnclearDelete(
      Rules.Change change, Journal journal, KubernetesClientException answer) {
    Optional<ObjectNode> live;
    try {
      live = recovery.look(journal);
    } catch (KubernetesClientException e) {
      return Optional.of(recovery.incomplete(journal, e));
    }
    // Unless it is gone, the class is fenced: a delete without an answer may still be on its way.
    try {
      Optional<ClassResult> filled =
          recovery.settle(journal, live).map(result -> worded(change, result));
      return filled.isPresent() || ApiFailure.isOutage(answer) ? filled : ended(change, answer);
    } catch (KubernetesClientException e) {
      return Optional.of(
          ClassStore.isTransient(answer)
              ? recovery.incomplete(journal, e)
              : blocked(change, answer));
    }
  }

  /** What a failed write comes to: another round, a blocked class, or the end of the run. */
  private static Optional<ClassResult> ended(
      Rules.Change change, KubernetesClientException failure) {
    if (ClassStore.isOvertaken(failure)) {
      return Optional.empty();
    }
    if (ClassStore.isBlocked(failure)) {
      return Optional.of(blocked(change, failure));
    }
    throw failure;
  }

  static ClassResult blocked(Rules.Change change, KubernetesClientException refusal) {
    return change
        .result()
        .endedAs(ClassOutcome.BLOCKED, "the server refuses: " + ApiFailure.messageOf(refusal));
  }

  private static ClassResult worded(Rules.Change change, ClassResult filled) {
    return filled.outcome() == ClassOutcome.REPLACED ? change.result() : filled;
  }

  private Rules.Change decide(Map<String, ObjectNode> classes) {
    return rules.decide(name, desired.get(name, classes), classes);
  }
}
