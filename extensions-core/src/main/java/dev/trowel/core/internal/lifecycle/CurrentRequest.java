package dev.trowel.core.internal.lifecycle;

import com.google.common.base.Suppliers;
import dev.trowel.core.client.Waits;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.reconcile.Pass;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Keeps one call from working on outdated input. It gives the call a Cluster that is no older than
 * its request, and cancels the call once a wait or that Cluster shows it to be superseded.
 * Thread-safe.
 */
final class CurrentRequest<R extends ExtensionResource<?, ?>> {
  private static final String REASON = "a newer request has superseded this one";

  private final Pass pass;
  private final Predicate<R> isOutdated;
  private final Supplier<Optional<Cluster>> cluster;
  private final BiPredicate<R, Optional<Cluster>> isStillDue;
  private volatile boolean superseded;

  /**
   * Reads nothing until it is asked.
   *
   * @param isOutdated whether the caches show a newer request than the version that is served
   * @param cluster reads the current Cluster; it is asked until it has answered once
   * @param isStillDue whether that Cluster leads to the operation that the cached one led to
   */
  CurrentRequest(
      Pass pass,
      Predicate<R> isOutdated,
      Supplier<Optional<Cluster>> cluster,
      BiPredicate<R, Optional<Cluster>> isStillDue) {
    this.pass = pass;
    this.isOutdated = isOutdated;
    this.cluster = Suppliers.memoize(cluster::get);
    this.isStillDue = isStillDue;
  }

  /** The same Cluster for the whole call. */
  Optional<Cluster> cluster(R served) {
    Optional<Cluster> current = cluster.get();
    cancelIf(!isStillDue.test(served, current));
    return current;
  }

  /** A wait that a newer request ends, even one that comes just as the wait is over. */
  <E extends Exception> void await(R served, Duration limit, Waits.Check<E> check)
      throws InterruptedException, E {
    pass.await(
        limit,
        () -> {
          cancelIf(isOutdated.test(served));
          return check.reasonNotReady();
        });
    cancelIf(isOutdated.test(served));
  }

  boolean isSuperseded() {
    return superseded;
  }

  private void cancelIf(boolean outdated) {
    if (outdated) {
      superseded = true;
      pass.cancel(REASON);
      pass.checkCancelled();
    }
  }
}
