package dev.trowel.storageclass;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.client.AnyObject;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.ApiFailures;
import dev.trowel.core.internal.failure.Failure;
import dev.trowel.storageclass.internal.Rules;
import dev.trowel.storageclass.plan.ClassOutcome;
import dev.trowel.storageclass.plan.ClassResult;
import dev.trowel.storageclass.plan.MigrationReport;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** One plan or apply on one cluster. */
final class ClusterRun {
  private final ClassStore store;
  private final Rules rules;
  private final Recovery recovery;
  private final DesiredClasses desired;
  private final Function<String, Optional<String>> veto;
  private final Map<String, ClassResult> results = new LinkedHashMap<>();
  private final List<String> openJournals = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  ClusterRun(
      StorageClassMigration settings,
      Api api,
      DesiredClasses desired,
      Function<String, Optional<String>> veto) {
    this.store = new ClassStore(api, settings.journalNamespace);
    this.rules = settings.rules;
    this.recovery = new Recovery(store, rules, settings.patience, warnings::add);
    this.desired = desired;
    this.veto = veto;
  }

  MigrationReport plan() {
    return reporting(
        () -> {
          List<Rules.Change> changes = changes();
          try {
            journals().forEach(journal -> openJournals.add(journal.className()));
          } catch (KubernetesClientException e) {
            if (e.getCode() != 403) {
              throw e;
            }
            warnings.add("the journals could not be listed: " + ApiFailures.messageOf(e));
          }
          changes.forEach(
              change ->
                  note(
                      refusal(change)
                          .map(
                              refusal ->
                                  refusal.getCode() == 403 && !store.mayReplace()
                                      ? change
                                          .result()
                                          .endedAs(
                                              change.result().outcome(),
                                              change.result().reason()
                                                  + "; not validated, for want of the permission to"
                                                  + " create and delete")
                                      : Replacement.blocked(change, refusal))
                          .orElse(change.result())));
        });
  }

  MigrationReport apply() {
    return reporting(
        () -> {
          List<String> takenOver = new ArrayList<>();
          for (Journal journal : journals()) {
            Map<String, ObjectNode> classes = store.classes();
            String name = journal.className();
            ObjectNode live = classes.get(name);
            if (live != null
                && journal.isFor(live)
                && desired.names(classes).contains(name)
                && rules.decide(name, desired.get(name, classes), classes).body() != null) {
              takenOver.add(name);
            } else {
              note(
                  recovery
                      .settle(journal, Optional.ofNullable(live))
                      .orElse(
                          new ClassResult(
                              name,
                              ClassOutcome.UNCHANGED,
                              "it exists, and its journal is settled",
                              List.of(),
                              null)));
            }
          }
          // All are checked before the first is made.
          Map<Rules.Change, Optional<KubernetesClientException>> checked = new LinkedHashMap<>();
          changes().stream()
              .filter(this::isStillOpen)
              .forEach(change -> checked.put(change, refusal(change)));
          checked.forEach(
              (change, refusal) ->
                  note(
                      refusal.isPresent()
                          ? Replacement.blocked(change, refusal.get())
                          : carryOut(change)));
          for (String name : takenOver) {
            if (requireNonNull(results.get(name)).outcome() != ClassOutcome.INCOMPLETE) {
              store
                  .journal(name)
                  .flatMap(journal -> recovery.settle(journal, store.find(name)))
                  .ifPresent(this::note);
            }
          }
        });
  }

  private ClassResult carryOut(Rules.Change change) {
    ClassResult planned = change.result();
    if (change.body() == null
        && (change.live() != null || planned.outcome() == ClassOutcome.SKIPPED)) {
      return planned;
    }
    Optional<String> objection =
        change.live() == null ? Optional.empty() : whyNotNow(planned.name());
    return objection
        .map(why -> planned.endedAs(ClassOutcome.BLOCKED, "not started, because " + why))
        .orElseGet(() -> new Replacement(recovery, desired, change).carryOut());
  }

  private Optional<String> whyNotNow(String name) {
    if (Thread.currentThread().isInterrupted()) {
      return Optional.of("the run was interrupted");
    }
    return results.values().stream()
        .filter(
            result ->
                result.outcome() == ClassOutcome.ROLLED_BACK
                    || result.outcome() == ClassOutcome.INCOMPLETE)
        .findFirst()
        .map(result -> result.name() + " ended as " + result.outcome())
        .or(() -> veto.apply(name));
  }

  /** Whether the recovery of its journal has left anything to do or to say. */
  private boolean isStillOpen(Rules.Change change) {
    ClassResult recovered = results.get(change.result().name());
    return recovered == null
        || recovered.outcome() == ClassOutcome.UNCHANGED
        || (!recovered.outcome().isFailure()
            && change.result().outcome() != ClassOutcome.UNCHANGED);
  }

  private List<Rules.Change> changes() {
    Map<String, ObjectNode> classes = store.classes();
    return desired.names(classes).stream()
        .map(name -> rules.decide(name, desired.get(name, classes), classes))
        .toList();
  }

  private Optional<KubernetesClientException> refusal(Rules.Change change) {
    return change.body() == null ? Optional.empty() : store.validate(change.body(), change.live());
  }

  /** The journals that can be read. Each other one is left alone, and reported. */
  private List<Journal> journals() {
    List<Journal> journals = new ArrayList<>();
    for (AnyObject stored : store.journals()) {
      try {
        journals.add(Journal.parse(stored));
      } catch (ExtensionException e) {
        note(
            new ClassResult(
                stored.name(), ClassOutcome.BLOCKED, Failure.messageOf(e), List.of(), null));
      }
    }
    return journals;
  }

  private void note(ClassResult result) {
    results.put(result.name(), result);
  }

  /** Runs, and keeps what was done before a failure that ends the run. */
  private MigrationReport reporting(Runnable work) {
    MigrationReport.Status status = MigrationReport.Status.DONE;
    String reason = "";
    try {
      work.run();
    } catch (KubernetesClientException | ExtensionException e) {
      status =
          ApiFailures.isOutage(e) ? MigrationReport.Status.TRY_LATER : MigrationReport.Status.ERROR;
      reason = Failure.messageOf(e);
    }
    return new MigrationReport(
        status, reason, List.copyOf(results.values()), openJournals, warnings);
  }
}
