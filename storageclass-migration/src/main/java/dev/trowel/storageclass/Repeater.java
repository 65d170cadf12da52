package dev.trowel.storageclass;

import static java.util.Objects.requireNonNullElse;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.client.Access;
import dev.trowel.core.internal.cluster.Clusters;
import dev.trowel.core.internal.failure.Failure;
import dev.trowel.core.internal.runtime.Backoff;
import dev.trowel.core.internal.runtime.Cache;
import dev.trowel.core.internal.runtime.Cancellation;
import dev.trowel.core.internal.runtime.Loop;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.internal.runtime.Outcome;
import dev.trowel.core.internal.secret.Secrets;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.storageclass.plan.ClassOutcome;
import dev.trowel.storageclass.plan.ClassResult;
import dev.trowel.storageclass.plan.MigrationReport;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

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

  private final StorageClassController.Built settings;
  private final Manager manager;
  private final Map<ObjectKey, Lost> lost = new ConcurrentHashMap<>();
  private final Set<String> incomplete = ConcurrentHashMap.newKeySet();

  Repeater(StorageClassController.Built settings, Manager manager) {
    this.settings = settings;
    this.manager = manager;
  }

  void install() {
    SeedShoots shoots = settings.shoots();
    Loop.Settings loop =
        new Loop.Settings(
            settings.name(),
            shoots == null ? 1 : shoots.parallelism(),
            Duration.ofMinutes(20),
            new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(5)));
    if (shoots == null) {
      manager.require(Access.to(ClassStore.CLASSES, "get", "list", "create", "delete", "patch"));
      manager.require(
          Access.to(Journal.KIND, "get", "list", "create", "update", "delete")
              .in(settings.migration().journalNamespace));
      manager
          .loop(
              loop,
              (key, cancellation) ->
                  outcome(
                      key,
                      apply(
                          key, TargetCluster.of(manager.client()), cancellation, Optional::empty)))
          .add(ObjectKey.clusterScoped("cluster"));
      return;
    }
    manager.require(Access.to(Secrets.KIND, "get").named("gardener"));
    Cache<Cluster> clusters = Clusters.cache(manager);
    Loop queue =
        manager.loop(
            loop, (key, cancellation) -> onShoot(shoots, key, clusters.get(key), cancellation));
    clusters.listen(
        (before, after) -> {
          if (before == null || after == null) {
            queue.add(requireNonNullElse(after, before).key());
          }
        });
  }

  private Outcome onShoot(
      SeedShoots shoots, ObjectKey key, Optional<Cluster> cluster, Cancellation cancellation) {
    if (cluster.filter(shoots::includes).isEmpty()) {
      lost.remove(key);
      incomplete.remove(key.name());
      return cluster.isEmpty() ? new Outcome.Done() : new Outcome.After(settings.period());
    }
    return outcome(
        key,
        shoots.visit(
            manager.client(),
            cluster.get(),
            target -> apply(key, target, cancellation, () -> shoots.veto(key.name(), incomplete))));
  }

  private MigrationReport apply(
      ObjectKey key,
      TargetCluster target,
      Cancellation cancellation,
      Supplier<Optional<String>> veto) {
    DesiredClasses input;
    try {
      input = settings.desired().get();
    } catch (IllegalArgumentException e) {
      // A class that is absent must not have to wait for someone to correct a file.
      MigrationReport recovered = settings.migration().recover(target);
      return new MigrationReport(
          MigrationReport.Status.ERROR,
          Failure.messageOf(e),
          recovered.classes(),
          List.of(),
          recovered.warnings());
    }
    Set<String> leftAlone =
        lost.compute(
                key,
                (same, known) ->
                    known != null && known.input().equals(input)
                        ? known
                        : new Lost(input, new HashSet<>()))
            .names();
    MigrationReport report =
        settings
            .migration()
            .apply(
                target,
                input,
                name -> {
                  if (leftAlone.contains(name)) {
                    return Optional.of(
                        "an earlier attempt failed; change the input or restart to try again");
                  }
                  return cancellation.isCancelled()
                      ? Optional.of("the controller is stopping")
                      : veto.get();
                });
    report.classes().stream()
        .filter(
            result ->
                result.outcome() == ClassOutcome.CONFLICT
                    || result.outcome() == ClassOutcome.ROLLED_BACK)
        .forEach(result -> leftAlone.add(result.name()));
    return report;
  }

  private Outcome outcome(ObjectKey key, MigrationReport report) {
    report.warnings().forEach(warning -> LOG.warn("{}", warning));
    for (ClassResult result : report.classes()) {
      boolean changed =
          result.outcome() == ClassOutcome.CREATED || result.outcome() == ClassOutcome.REPLACED;
      LOG.atLevel(
              result.outcome().isFailure()
                  ? org.slf4j.event.Level.ERROR
                  : changed ? org.slf4j.event.Level.INFO : org.slf4j.event.Level.DEBUG)
          .log("StorageClass {} is {}: {}", result.name(), result.outcome(), result.reason());
    }
    if (report.has(ClassOutcome.INCOMPLETE)) {
      incomplete.add(key.name());
      return new Outcome.Failed(new ExtensionException("a StorageClass may be absent"));
    }
    if (report.status() == MigrationReport.Status.ERROR
        || (report.status() == MigrationReport.Status.TRY_LATER
            && incomplete.contains(key.name()))) {
      return new Outcome.Failed(new ExtensionException(report.reason()));
    }
    incomplete.remove(key.name());
    if (report.status() == MigrationReport.Status.TRY_LATER) {
      LOG.info("Trying later: {}", report.reason());
      return new Outcome.After(Collections.min(List.of(TRY_LATER, settings.period())));
    }
    return new Outcome.After(settings.period());
  }
}
