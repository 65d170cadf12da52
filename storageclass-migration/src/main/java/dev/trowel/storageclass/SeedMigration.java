package dev.trowel.storageclass;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.reconcile.Tasks;
import dev.trowel.storageclass.plan.ClassOutcome;
import dev.trowel.storageclass.plan.MigrationReport;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Runs a migration once on the shoots of a Gardener seed. It writes nothing in the seed, and one
 * shoot's failure stops no other. Each method returns a report for each shoot, by the name of its
 * Cluster, and raises a {@link KubernetesClientException} or {@link IllegalStateException} if the
 * Clusters cannot be listed.
 *
 * <p>An interrupt keeps further replacements from starting; the running ones are awaited.
 * Immutable.
 */
public final class SeedMigration {
  /** Hears how far a run has come, on one thread at a time. */
  @FunctionalInterface
  public interface Progress {
    /** Called at the start, and after each shoot. */
    void update(int done, int total);
  }

  private final StorageClassMigration migration;
  private final KubernetesClient seed;
  private final SeedShoots shoots;
  private final Progress progress;

  private SeedMigration(
      StorageClassMigration migration,
      KubernetesClient seed,
      SeedShoots shoots,
      Progress progress) {
    this.migration = requireNonNull(migration, "migration");
    this.seed = requireNonNull(seed, "seed");
    this.shoots = requireNonNull(shoots, "shoots");
    this.progress = requireNonNull(progress, "progress");
  }

  /** For these shoots of the seed that the client points at. */
  public static SeedMigration of(
      StorageClassMigration migration, KubernetesClient seed, SeedShoots shoots) {
    return new SeedMigration(migration, seed, shoots, (done, total) -> {});
  }

  /** A copy that reports its progress. */
  @CheckReturnValue
  public SeedMigration reportingTo(Progress listener) {
    return new SeedMigration(migration, seed, shoots, listener);
  }

  /** See {@link StorageClassMigration#plan}. */
  public Map<String, MigrationReport> plan(DesiredClasses desired) {
    return forEach((target, veto) -> migration.plan(target, desired));
  }

  /** See {@link StorageClassMigration#apply(TargetCluster, DesiredClasses)}. */
  public Map<String, MigrationReport> apply(DesiredClasses desired) {
    return forEach((target, veto) -> migration.apply(target, desired, name -> veto.get()));
  }

  /** See {@link StorageClassMigration#recover}. */
  public Map<String, MigrationReport> recover() {
    return apply(DesiredClasses.none());
  }

  private Map<String, MigrationReport> forEach(
      BiFunction<TargetCluster, Supplier<Optional<String>>, MigrationReport> run) {
    ApiClient api = ApiClient.of(seed);
    checkState(api.serves(Cluster.ALL), "%s has no Clusters API; is it a seed?", api.server());
    Queue<Cluster> waiting =
        new ConcurrentLinkedQueue<>(api.list(Cluster.ALL).filter(shoots::includes).toList());
    int total = waiting.size();
    Map<String, MigrationReport> reports = new TreeMap<>();
    Set<String> incomplete = ConcurrentHashMap.newKeySet();
    Thread caller = Thread.currentThread();
    progress.update(0, total);
    AtomicBoolean interrupted = new AtomicBoolean(caller.isInterrupted());
    Runnable worker =
        () -> {
          for (Cluster cluster = waiting.poll(); cluster != null; cluster = waiting.poll()) {
            String name = cluster.name();
            Supplier<Optional<String>> veto =
                () ->
                    interrupted.get()
                        ? Optional.of(ClusterRun.INTERRUPTED)
                        : shoots.veto(name, incomplete);
            MigrationReport report =
                interrupted.get()
                    ? MigrationReport.notRun(
                        MigrationReport.Status.TRY_LATER, ClusterRun.INTERRUPTED)
                    : shoots.visit(api, cluster, target -> run.apply(target, veto));
            if (report.has(ClassOutcome.INCOMPLETE)) {
              incomplete.add(name);
            }
            synchronized (reports) {
              reports.put(name, report);
              progress.update(reports.size(), total);
            }
          }
        };
    try (Tasks tasks = new Tasks()) {
      CompletableFuture<Void> all =
          CompletableFuture.allOf(
              Stream.generate(() -> CompletableFuture.runAsync(worker, tasks))
                  .limit(Math.min(total, shoots.parallelism()))
                  .toArray(CompletableFuture<?>[]::new));
      try {
        all.get();
      } catch (InterruptedException e) {
        interrupted.set(true);
        all.join();
        caller.interrupt();
      } catch (ExecutionException e) {
        throw new IllegalStateException(e.getCause());
      }
    }
    return Collections.unmodifiableMap(reports);
  }
}
