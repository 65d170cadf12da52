package dev.trowel.core.internal.runtime;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.Source;
import dev.trowel.core.internal.http.Transport;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.time.Durations;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.StatusDetails;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Keeps a {@link Store} current: it lists, watches, and starts over after any failure.
 *
 * <p>fabric8's informer cannot tell a dead watch from a quiet one, hides its failures, and holds a
 * whole page of a list in memory several times.
 */
final class Informer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Informer.class);
  private static final QueueOptions PAUSES =
      QueueOptions.named("watch").withBackoff(Duration.ofMillis(50), Duration.ofSeconds(8));

  /** The length of the first watch after a failure. Its end soon shows that watches work again. */
  private static final Duration TRIAL = Duration.ofSeconds(1);

  private final Source<?> source;
  private final Store store;
  private final ListWatch listWatch;
  private final boolean optional;
  private final WatchSettings settings;
  private final FailureTracker failureTracker;
  private final CountDownLatch closed = new CountDownLatch(1);

  /** Empty if the next step is to list. */
  private String version = "";

  private int failures;

  /** Only the first list may be a little old, or the store would go back in time. */
  private boolean mayLag;

  /** Whether the last watch broke, so that a list follows if the next one does too. */
  private boolean broken;

  /** Whether the server may have been replaced since the version was reached. */
  private boolean inDoubt;

  Informer(
      Transport transport,
      Source<?> source,
      Set<Cache.Option> options,
      Store store,
      WatchSettings settings) {
    this.source = source;
    this.store = store;
    this.listWatch = new ListWatch(transport, source);
    this.optional = options.contains(Cache.Option.OPTIONAL);
    this.mayLag = options.contains(Cache.Option.IN_BACKGROUND);
    this.settings = settings;
    this.failureTracker = new FailureTracker(settings.tolerance());
  }

  /** Runs until it is closed. Failures are retried for ever. */
  void run() {
    while (closed.getCount() > 0) {
      try {
        step();
      } catch (RuntimeException | Error e) {
        // The recovery itself has failed, as it does when a class is missing.
        failureTracker.failed(e.toString());
        version = "";
        LOG.error("Listing {} again after an error", source.kind().resourceName(), e);
        boolean unused =
            Uninterruptibles.awaitUninterruptibly(closed, PAUSES.backoffAfter(++failures));
      }
    }
  }

  /** The latest failure, if no watch has worked for longer than is tolerated. */
  Optional<String> whyNotWatching() {
    return failureTracker
        .whyLost()
        .map(cause -> "%s cannot be watched: %s".formatted(source.kind().resourceName(), cause));
  }

  @Override
  public void close() {
    closed.countDown();
    listWatch.close();
  }

  private void step() {
    try {
      if (version.isEmpty() || (inDoubt && !listWatch.hasReached(version))) {
        list();
      }
      inDoubt =
          !listWatch.watch(
              version, failures == 0 ? settings.period() : TRIAL, settings.grace(), this::receive);
      heard();
    } catch (Throwable e) {
      if (closed.getCount() > 0) {
        boolean unavailable = ApiFailure.NOT_FOUND.is(e) || ApiFailure.FORBIDDEN.is(e);
        Duration pause = optional && unavailable ? doWithout(e) : recover(e);
        boolean unused = Uninterruptibles.awaitUninterruptibly(closed, pause);
      }
    }
  }

  private void list() throws IOException {
    Set<ObjectKey> listed = new HashSet<>();
    boolean lagging = mayLag;
    mayLag = false;
    version = "";
    String reached =
        listWatch.list(lagging, store.beginList().andThen(object -> listed.add(object.key())));
    store.retain(listed);
    version = reached;
  }

  private void receive(@Nullable ApiObject object, boolean deleted, String reached) {
    if (object != null) {
      store.store(object.key(), deleted ? null : object);
    }
    version = reached;
    heard();
  }

  private void heard() {
    failures = 0;
    broken = false;
    failureTracker.succeeded();
  }

  /**
   * One broken watch is resumed. After more, only a list is sure to bring what was missed. A server
   * that throttles its clients has lost nothing, and a list would only add to its load.
   */
  private Duration recover(Throwable failure) {
    failureTracker.failed(Failure.messageOf(failure));
    inDoubt = true;
    Duration pause = PAUSES.backoffAfter(++failures);
    if (failure instanceof KubernetesClientException refused && ApiFailure.THROTTLED.is(refused)) {
      int asked =
          Optional.ofNullable(refused.getStatus().getDetails())
              .map(StatusDetails::getRetryAfterSeconds)
              .orElse(0);
      pause = Comparators.max(pause, Comparators.min(Duration.ofSeconds(asked), settings.period()));
    } else {
      version = broken || failure instanceof ListWatch.MustList ? "" : version;
      broken = true;
    }
    LOG.atLevel(failures == 1 ? Level.INFO : Level.WARN)
        .log(
            "Watching {} again in {}: {}",
            source.kind().resourceName(),
            Durations.format(pause),
            Failure.messageOf(failure));
    return pause;
  }

  private Duration doWithout(Throwable failure) {
    if (!store.filled().isDone()) {
      LOG.info("Not watching {}: {}", source.kind().resourceName(), Failure.messageOf(failure));
    }
    if (ApiFailure.NOT_FOUND.is(failure)) {
      store.retain(Set.of());
    } else {
      store.bypass();
    }
    version = "";
    heard();
    return settings.period();
  }
}
