package dev.trowel.storageclass;

import static dev.trowel.storageclass.plan.ClassOutcome.INCOMPLETE;
import static dev.trowel.storageclass.plan.ClassOutcome.ROLLED_BACK;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.storageclass.internal.Rules;
import dev.trowel.storageclass.plan.ClassOutcome;
import dev.trowel.storageclass.plan.ClassResult;
import dev.trowel.storageclass.plan.MigrationReport;
import dev.trowel.storageclass.plan.MigrationReport.Status;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** One plan or apply on one cluster. */
final class ClusterRun {
  static final String INTERRUPTED = "the run was interrupted";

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
      ApiClient api,
      DesiredClasses desired,
      Function<String, Optional<String>> veto) {
    this.store = new ClassStore(api, settings.journalNamespace);
    this.rules = settings.rules;
    this.recovery = new Recovery(store, rules, settings.patience, warnings::add);
    this.desired = desired;
    this.veto = veto;
  }

  /**
   * Runs {@link #plan} or {@link #apply}, and keeps what was done before a failure that ends it.
   */
  MigrationReport report(Consumer<ClusterRun> work) {
    Status status = Status.DONE;
    String reason = "";
    try {
      work.accept(this);
    } catch (KubernetesClientException | ExtensionException e) {
      status = ApiFailure.isOutage(e) ? Status.TRY_LATER : Status.ERROR;
      reason = Failure.messageOf(e);
    }
    return new MigrationReport(
        status, reason, List.copyOf(results.values()), openJournals, warnings);
  }

  void plan() {
    List<Rules.Change> changes = changes();
    try {
      journals().forEach(journal -> openJournals.add(journal.className()));
    } catch (KubernetesClientException e) {
      if (!ApiFailure.FORBIDDEN.is(e)) {
        throw e;
      }
      warnings.add("the journals could not be listed: " + ApiFailure.messageOf(e));
    }
    for (Rules.Change change : changes) {
      note(refusal(change).map(refusal -> refusedInPlan(change, refusal)).orElse(change.result()));
    }
  }

  void apply() {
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
        ClassResult settled =
            Rules.bare(name, ClassOutcome.UNCHANGED, "it exists, and its journal is settled");
        note(recovery.settle(journal, Optional.ofNullable(live)).orElse(settled));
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
      if (requireNonNull(results.get(name)).outcome() != INCOMPLETE) {
        recovery.settle(name).ifPresent(this::note);
      }
    }
  }

  private ClassResult refusedInPlan(Rules.Change change, KubernetesClientException refusal) {
    ClassResult planned = change.result();
    String caveat = "; not validated, for want of the permission to create and delete";
    return ApiFailure.FORBIDDEN.is(refusal) && !store.mayReplace()
        ? planned.endedAs(planned.outcome(), planned.reason() + caveat)
        : Replacement.blocked(change, refusal);
  }

  private ClassResult carryOut(Rules.Change change) {
    ClassResult planned = change.result();
    if (change.body() == null
        && (change.live() != null || planned.outcome() == ClassOutcome.SKIPPED)) {
      return planned;
    }
    Optional<String> reasonToRefuse =
        change.live() == null ? Optional.empty() : whyNotNow(planned.name());
    return reasonToRefuse
        .map(why -> planned.endedAs(ClassOutcome.BLOCKED, "not started, because " + why))
        .orElseGet(() -> new Replacement(recovery, desired, change).carryOut());
  }

  private Optional<String> whyNotNow(String name) {
    if (Thread.currentThread().isInterrupted()) {
      return Optional.of(INTERRUPTED);
    }
    return results.values().stream()
        .filter(result -> Set.of(ROLLED_BACK, INCOMPLETE).contains(result.outcome()))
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
        note(Rules.bare(stored.name(), ClassOutcome.BLOCKED, Failure.messageOf(e)));
      }
    }
    return journals;
  }

  private void note(ClassResult result) {
    results.put(result.name(), result);
  }
}
