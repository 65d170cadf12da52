package dev.trowel.core.reconcile;

import dev.trowel.core.client.Access;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.internal.shared.client.ClientPool;
import dev.trowel.core.internal.shared.metrics.Meters;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Where a controller says what it needs. All that it is given ends together: with the leader's
 * term, or for a service with the process. Trowel implements this interface and may add methods to
 * it. Use it only while the controller is being set up; what it returns is thread-safe.
 */
public interface Setup {
  /** Takes the present values of gauges. All series of a name have the same label keys. */
  @FunctionalInterface
  interface Gauges {
    /** Reports one series. */
    void set(String name, Map<String, String> labels, double value);
  }

  /** The cluster that the controller runs against. */
  ApiClient client();

  /** Background threads and timers. Do not close them. */
  Tasks tasks();

  /** Clients for other clusters, which all controllers share. Do not close the pool. */
  ClientPool clients();

  /**
   * A cache. Start-up fails if its objects cannot be watched. Controllers that ask for the same
   * objects share one watch and one copy of them, whatever class they read them as.
   */
  <T extends HasMetadata> Cache<T> cache(Source<T> source, Cache.Option... options);

  /** A new queue with workers of its own, which start once the caches are filled. */
  WorkQueue queue(QueueOptions options, WorkQueue.Handler handler);

  /** Makes start-up fail without this permission. */
  void require(Access access);

  /**
   * Makes the process unready while a condition does not hold.
   *
   * @param otherwise the reason that the readiness probe gives meanwhile
   */
  void readyOnlyIf(BooleanSupplier condition, String otherwise);

  /** Adds figures to the process's metrics. The reporter is asked at each scrape. */
  void export(Consumer<Gauges> reporter);

  /** Counters and histograms among the process's metrics. They outlast a term. */
  Meters meters();

  /** The version of the gardenlet that runs this process, if it was given. */
  Optional<String> gardenerVersion();

  /** The garden, if the process has access. It is opened by the first call, which may fail. */
  Optional<ApiClient> garden();

  /** Runs an action at the end, once the passes have ended or are given up. */
  void atEnd(Runnable action);
}
