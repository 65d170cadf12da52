package dev.trowel.storageclass;

import static dev.trowel.storageclass.plan.ClassOutcome.CONFLICT;
import static dev.trowel.storageclass.plan.ClassOutcome.ROLLED_BACK;
import static java.util.Objects.requireNonNullElse;

import dev.trowel.core.client.Access;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.internal.shared.shoot.SeedCaches;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.reconcile.WorkQueue;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.storageclass.plan.ClassOutcome;
import dev.trowel.storageclass.plan.ClassResult;
import dev.trowel.storageclass.plan.MigrationReport;
import dev.trowel.storageclass.plan.MigrationReport.Status;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * The controller's reconciler: it applies the migration to one cluster, and says when to do so
 * again.
 */
final class Repeater {
  private static final Logger LOG = LoggerFactory.getLogger(Repeater.class);
  private static final Duration TRY_LATER = Duration.ofMinutes(1);

  /**
   * The classes that a cluster would not take from this input. Trying again would only open the gap
   * again.
   */
  private record Lost(DesiredClasses input, Set<String> names) {}

  record Settings(
      Supplier<DesiredClasses> desired,
      StorageClassMigration migration,
      Duration period,
      @Nullable SeedShoots shoots) {}

  private final Settings settings;
  private final Map<ObjectKey, Lost> lost = new ConcurrentHashMap<>();
  private final Set<String> incomplete = ConcurrentHashMap.newKeySet();

  Repeater(Settings settings) {
    this.settings = settings;
  }

  void install(Setup setup, QueueOptions options) {
    SeedShoots shoots = settings.shoots();
    if (shoots == null) {
      setup.require(Access.to(ClassStore.CLASSES, "get", "list", "create", "delete", "patch"));
      setup.require(
          Access.to(Journal.KIND, "get", "list", "create", "update", "delete")
              .in(settings.migration().journalNamespace));
      // Not the pass's client: a class that is deleted must be created even if the Lease is lost.
      TargetCluster own = TargetCluster.of(setup.client().fabric8());
      setup
          .queue(options, pass -> outcome(pass.key(), apply(pass, own, Optional::empty)))
          .add(ObjectKey.clusterScoped("cluster"));
      return;
    }
    setup.require(Access.to(Kinds.SECRETS, "get").named("gardener"));
    Cache<Cluster> clusters = SeedCaches.clusters(setup);
    WorkQueue queue = setup.queue(options, pass -> onShoot(shoots, pass, clusters.get(pass.key())));
    clusters.listen(
        (before, after) -> {
          if (before == null || after == null) {
            queue.add(requireNonNullElse(after, before).key());
          }
        });
  }

  private Outcome onShoot(SeedShoots shoots, Pass pass, Optional<Cluster> cluster) {
    ObjectKey key = pass.key();
    if (cluster.filter(shoots::includes).isEmpty()) {
      lost.remove(key);
      incomplete.remove(key.name());
      return cluster.isEmpty() ? Outcome.done() : Outcome.after(settings.period());
    }
    Supplier<Optional<String>> veto = () -> shoots.veto(key.name(), incomplete);
    return outcome(
        key, shoots.visit(pass.client(), cluster.get(), target -> apply(pass, target, veto)));
  }

  private MigrationReport apply(Pass pass, TargetCluster target, Supplier<Optional<String>> veto) {
    DesiredClasses input;
    try {
      input = settings.desired().get();
    } catch (IllegalArgumentException e) {
      // A class that is absent must not have to wait for someone to correct a file.
      MigrationReport recovered = settings.migration().recover(target);
      return new MigrationReport(
          Status.ERROR, Failure.messageOf(e), recovered.classes(), List.of(), recovered.warnings());
    }
    Lost fresh = new Lost(input, new HashSet<>());
    Set<String> leftAlone =
        lost.merge(pass.key(), fresh, (known, same) -> known.input().equals(input) ? known : fresh)
            .names();
    Function<String, Optional<String>> whyNot =
        name -> {
          if (leftAlone.contains(name)) {
            return Optional.of(
                "an earlier attempt failed; change the input or restart to try again");
          }
          return pass.isCancelled()
              ? Optional.of(pass.isStopping() ? "the controller is stopping" : "time is up")
              : veto.get();
        };
    MigrationReport report = settings.migration().apply(target, input, whyNot);
    report.classes().stream()
        .filter(result -> Set.of(CONFLICT, ROLLED_BACK).contains(result.outcome()))
        .forEach(result -> leftAlone.add(result.name()));
    return report;
  }

  private Outcome outcome(ObjectKey key, MigrationReport report) {
    report.warnings().forEach(warning -> LOG.warn("{}", warning));
    for (ClassResult result : report.classes()) {
      boolean changed =
          result.outcome() == ClassOutcome.CREATED || result.outcome() == ClassOutcome.REPLACED;
      LOG.atLevel(result.outcome().isFailure() ? Level.ERROR : changed ? Level.INFO : Level.DEBUG)
          .log("StorageClass {} is {}: {}", result.name(), result.outcome(), result.reason());
    }
    if (report.has(ClassOutcome.INCOMPLETE)) {
      incomplete.add(key.name());
      return Outcome.failed(new ExtensionException("a StorageClass may be absent"));
    }
    if (report.status() == Status.ERROR
        || (report.status() == Status.TRY_LATER && incomplete.contains(key.name()))) {
      return Outcome.failed(new ExtensionException(report.reason()));
    }
    incomplete.remove(key.name());
    if (report.status() == Status.TRY_LATER) {
      LOG.info("Trying later: {}", report.reason());
      return Outcome.after(Collections.min(List.of(TRY_LATER, settings.period())));
    }
    return Outcome.after(settings.period());
  }
}
