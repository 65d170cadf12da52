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
 * Lets a controller ask for the caches, work queues and permissions that it needs. All of them end
 * together: for a controller when the leadership ends, and for a service when the process stops.
 *
 * <p>Use a setup only while the controller is being set up. The objects that it returns are
 * thread-safe. Trowel implements this interface and may add methods to it.
 */
public interface Setup {
  /** Takes the present values of gauges. All series of a name have the same label keys. */
  @FunctionalInterface
  interface Gauges {
    /** Reports one series. */
    void set(String name, Map<String, String> labels, double value);
  }

  /** A client for the cluster that the controller runs against. */
  ApiClient client();

  /** Background threads and timers. Do not close them. */
  Tasks tasks();

  /** Clients for other clusters, which all controllers share. Do not close the pool. */
  ClientPool clients();

  /**
   * A cache of the objects of a source. Start-up fails if the objects cannot be watched.
   * Controllers that ask for the same objects share one watch and one copy of them, whatever class
   * they read them as.
   */
  <T extends HasMetadata> Cache<T> cache(Source<T> source, Cache.Option... options);

  /** A new work queue with workers of its own, which start once the caches are filled. */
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

  /**
   * Counters and histograms among the process's metrics. They keep their values when the leadership
   * changes.
   */
  Meters meters();

  /** The version of the gardenlet that runs this process, if it was given. */
  Optional<String> gardenerVersion();

  /**
   * A client for the garden, if the process has access. The client is opened by the first call,
   * which may fail.
   */
  Optional<ApiClient> garden();

  /**
   * Runs an action when the leadership or the process ends, once the reconciles have ended or have
   * been abandoned.
   */
  void atEnd(Runnable action);
}
