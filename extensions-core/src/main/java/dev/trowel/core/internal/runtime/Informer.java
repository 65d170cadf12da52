package dev.trowel.core.internal.runtime;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.ApiFailures;
import dev.trowel.core.internal.client.Feed;
import dev.trowel.core.internal.client.Source;
import dev.trowel.core.internal.failure.Failure;
import dev.trowel.core.internal.time.GoDurations;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Keeps a {@link Cache} current: it lists, watches, and starts over after any failure.
 *
 * <p>fabric8's informer cannot tell a dead watch from a quiet one, hides its failures, and holds a
 * whole page of a list in memory several times.
 */
final class Informer<R extends ApiObject> implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Informer.class);
  private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(50), Duration.ofSeconds(8));

  /** The length of the first watch after a failure. Its end soon shows that watches work again. */
  private static final Duration TRIAL = Duration.ofSeconds(1);

  private final Source<R> source;
  private final Cache<R> cache;
  private final Feed<R> feed;
  private final WatchSettings settings;
  private final BooleanSupplier mayBeAbsent;
  private final Contact contact;

  private final CountDownLatch closed = new CountDownLatch(1);

  /** Empty if the next step is to list. */
  private String version = "";

  private int failures;
  private boolean mayLag;

  /** Whether the last watch broke, so that a list follows if the next one does too. */
  private boolean broken;

  /** Whether the server may have been replaced since the version was reached. */
  private boolean inDoubt;

  private volatile boolean died;

  Informer(
      Api api,
      Source<R> source,
      Cache<R> cache,
      WatchSettings settings,
      BooleanSupplier mayBeAbsent) {
    this.mayBeAbsent = mayBeAbsent;
    this.source = source;
    this.cache = cache;
    this.feed = new Feed<>(api, source);
    this.settings = settings;
    this.contact = new Contact(settings.tolerance());
  }

  Source<R> source() {
    return source;
  }

  Cache<R> cache() {
    return cache;
  }

  /**
   * Completes once the cache is filled. Until then, and ever after, failures are retried.
   *
   * @param lagAtFirst whether the first list may be a little old. No later one is, since the cache
   *     would go back in time.
   */
  CompletableFuture<Void> start(Executor executor, boolean lagAtFirst) {
    mayLag = lagAtFirst;
    executor.execute(
        () -> {
          try {
            run();
          } finally {
            died = closed.getCount() > 0;
          }
        });
    return cache.filled();
  }

  /** Whether no watch has worked for longer than is tolerated. */
  boolean isDeaf() {
    return died || contact.isLost();
  }

  @Override
  public void close() {
    closed.countDown();
    feed.close();
  }

  private void run() {
    while (closed.getCount() > 0) {
      try {
        if (version.isEmpty() || (inDoubt && !feed.hasReached(version))) {
          list();
        }
        inDoubt =
            !feed.watch(
                version,
                failures == 0 ? settings.period() : TRIAL,
                settings.grace(),
                this::receive);
        heard();
      } catch (Throwable e) {
        if (closed.getCount() > 0) {
          recover(e);
        }
      }
    }
  }

  private void list() throws IOException {
    Set<ObjectKey> listed = new HashSet<>();
    boolean lagging = mayLag;
    mayLag = false;
    Consumer<R> store = cache.beginList();
    String reached =
        feed.list(
            lagging,
            object -> {
              listed.add(object.key());
              store.accept(object);
            });
    cache.retain(listed);
    version = reached;
  }

  private void receive(@Nullable R object, boolean deleted, String reached) {
    if (object != null) {
      cache.store(object.key(), deleted ? null : object);
    }
    version = reached;
    heard();
  }

  private void heard() {
    failures = 0;
    broken = false;
    contact.succeeded();
  }

  /**
   * One broken watch is resumed. After more, only a list is sure to bring what was missed. A server
   * that asks for patience has lost nothing, and a list would only add to its load.
   */
  private void recover(Throwable failure) {
    if (mayBeAbsent.getAsBoolean()
        && failure instanceof KubernetesClientException refused
        && refused.getCode() == 404) {
      awaitKind();
      return;
    }
    contact.failed();
    inDoubt = true;
    Duration pause = BACKOFF.after(++failures);
    Optional<Duration> asked = ApiFailures.pauseAskedBy(failure);
    if (asked.isPresent()) {
      pause = Comparators.max(pause, Comparators.min(asked.get(), settings.period()));
    } else {
      version = broken || failure instanceof Feed.MustList ? "" : version;
      broken = true;
    }
    LOG.atLevel(failures == 1 ? Level.INFO : org.slf4j.event.Level.WARN)
        .log(
            "Watching {} again in {}: {}",
            source.kind().resourceName(),
            GoDurations.format(pause),
            Failure.messageOf(failure));
    boolean unused = Uninterruptibles.awaitUninterruptibly(closed, pause);
  }

  private void awaitKind() {
    if (!cache.filled().isDone()) {
      LOG.info("{} are not served by this cluster", source.kind().resourceName());
    }
    version = "";
    cache.retain(Set.of());
    heard();
    boolean unused = Uninterruptibles.awaitUninterruptibly(closed, settings.period());
  }
}
