package dev.trowel.core.internal.runtime;

import static com.google.common.base.Preconditions.checkState;

import dev.trowel.core.internal.client.Access;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.ResourceKind;
import dev.trowel.core.internal.client.Source;
import dev.trowel.core.internal.failure.Failure;
import dev.trowel.core.resource.ApiObject;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The caches, loops and threads of a set of controllers, for one term of leadership.
 *
 * <p>Controllers first install themselves, on one thread and without I/O. The {@link Supervisor}
 * then fills the caches and starts the loops.
 */
public final class Manager {
  private static final Logger LOG = LoggerFactory.getLogger(Manager.class);

  private final KubernetesClient client;
  private final RuntimeOptions options;
  private final Api api;
  private final Tasks tasks = new Tasks();
  private final Map<Object, Object> shared = new HashMap<>();
  private final List<Informer<?>> informers = new ArrayList<>();
  private final Set<Informer<?>> optional = new HashSet<>();
  private final Set<Informer<?>> background = new HashSet<>();
  private final Set<String> neededKinds = new HashSet<>();
  private final List<Access> required = new ArrayList<>();
  private final List<Supplier<List<Reading>>> exports = new ArrayList<>();
  private final List<BooleanSupplier> conditions = new ArrayList<>();
  private final List<Runnable> endings = new ArrayList<>();
  private final List<Loop> loops = new ArrayList<>();

  Manager(KubernetesClient client, RuntimeOptions options) {
    this.client = client;
    this.options = options;
    this.api = new Api(client);
    if (options.lease() != null) {
      required.add(options.lease().access());
    }
  }

  /** The host's client. Never close it. */
  public KubernetesClient client() {
    return client;
  }

  /** Requests through that client. */
  public Api api() {
    return api;
  }

  /** Timers and background threads, which end with this manager. */
  public Tasks tasks() {
    return tasks;
  }

  /** The process's settings of this class, if it has any. */
  public <T> Optional<T> setting(Class<T> type) {
    return options.settings().stream().filter(type::isInstance).map(type::cast).findFirst();
  }

  /**
   * The one instance for a key, which all controllers share. Equal keys must ask for the same type.
   */
  @SuppressWarnings("unchecked")
  public <T> T shared(Object key, Supplier<T> factory) {
    if (!shared.containsKey(key)) {
      shared.put(key, factory.get()); // The factory may ask for further instances.
    }
    return (T) shared.get(key);
  }

  /** Makes start-up fail without this permission. */
  public void require(Access access) {
    required.add(access);
  }

  /** Makes start-up fail if a kind that is watched has no CRD. Other such kinds count as empty. */
  public void requireKind(ResourceKind<?> kind) {
    neededKinds.add(kind.resourceName());
  }

  /** A new cache. Start-up fails if its objects cannot be watched. */
  public <R extends ApiObject> Cache<R> cache(Source<R> source) {
    requireKind(source.kind());
    return cacheIfServed(source);
  }

  /** A new cache that is empty for as long as its kind has no CRD. */
  public <R extends ApiObject> Cache<R> cacheIfServed(Source<R> source) {
    require(source.access());
    return inform(source).cache();
  }

  /**
   * A new cache that reads from the server instead, if its objects cannot be watched when the term
   * begins.
   */
  public <R extends ApiObject> Cache<R> optionalCache(Source<R> source) {
    Informer<R> informer = inform(source);
    optional.add(informer);
    return informer.cache();
  }

  /**
   * A new cache of large objects, which the loops do not wait for. Listeners hear of each object as
   * it arrives. Its first list may be a little old.
   */
  public <R extends ApiObject> Cache<R> backgroundCache(Source<R> source) {
    require(source.access());
    Informer<R> informer = inform(source);
    background.add(informer);
    readyOnlyIf(informer.cache().filled()::isDone);
    return informer.cache();
  }

  /** Adds figures to the process's metrics. The supplier is asked at each scrape. */
  public void export(Supplier<List<Reading>> readings) {
    exports.add(readings);
  }

  /** Makes the process unready while a condition does not hold. */
  public void readyOnlyIf(BooleanSupplier condition) {
    conditions.add(condition);
  }

  /** Runs when the term has ended, and its passes have or are given up. */
  public void atEnd(Runnable action) {
    endings.add(action);
  }

  boolean isIdle() {
    return background.stream().allMatch(informer -> informer.cache().filled().isDone())
        && loops.stream().allMatch(loop -> loop.depth() == 0 && loop.runningFor().isEmpty());
  }

  boolean isReady() {
    return conditions.stream().allMatch(BooleanSupplier::getAsBoolean);
  }

  void end() {
    endings.forEach(Runnable::run);
    tasks.close();
  }

  List<Reading> readings() {
    return exports.stream().flatMap(readings -> readings.get().stream()).toList();
  }

  /** A new control loop. */
  public Loop loop(Loop.Settings settings, Reconciler reconciler) {
    int workers = options.workers().getOrDefault(settings.name(), settings.workers());
    Loop loop =
        new Loop(
            new Loop.Settings(settings.name(), workers, settings.timeLimit(), settings.backoff()),
            reconciler,
            tasks);
    loop.reportTo(options.metrics().apply(loop));
    loops.add(loop);
    return loop;
  }

  /** Raises an {@link IllegalStateException} with one line if a permission or a kind is missing. */
  void preflight() {
    List<String> denied =
        required.stream().flatMap(access -> denied(access).stream()).distinct().toList();
    checkState(
        denied.isEmpty(), "missing permissions at %s: %s", api.server(), String.join("; ", denied));
    List<String> unknown =
        informers.stream()
            .filter(informer -> !optional.contains(informer))
            .map(Informer::source)
            .filter(source -> neededKinds.contains(source.kind().resourceName()))
            .filter(source -> !api.serves(source))
            .map(source -> source.kind().resourceName())
            .distinct()
            .toList();
    checkState(
        unknown.isEmpty(), "missing CRDs at %s: %s", api.server(), String.join(", ", unknown));
  }

  /** Completes when all caches are filled, but for those in the background. */
  CompletableFuture<Void> fill() {
    return CompletableFuture.allOf(
        informers.stream()
            .filter(informer -> !background.contains(informer))
            .map(
                informer ->
                    CompletableFuture.supplyAsync(
                            () -> !optional.contains(informer) || canWatch(informer.source()),
                            tasks)
                        .thenCompose(
                            wanted ->
                                wanted
                                    ? informer.start(tasks, false)
                                    : CompletableFuture.<Void>completedFuture(null)))
            .toArray(CompletableFuture<?>[]::new));
  }

  void begin() {
    informers.forEach(informer -> informer.cache().announce());
    loops.forEach(Loop::start);
    for (Informer<?> informer : background) {
      var unused = informer.start(tasks, true);
    }
  }

  WatchSettings watchSettings() {
    return setting(WatchSettings.class).orElse(WatchSettings.DEFAULT);
  }

  boolean isBroken() {
    return client.getHttpClient().isClosed()
        || informers.stream().anyMatch(Informer::isDeaf)
        || loops.stream().anyMatch(Loop::hasLostAWorker);
  }

  /** Cancels all passes and ends the watches. */
  void stop(Cancellation.Reason why) {
    loops.forEach(loop -> loop.stop(why));
    informers.forEach(Informer::close);
  }

  /** Returns whether all passes ended in time. */
  boolean awaitStopped(Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    return loops.stream().allMatch(loop -> loop.awaitStopped(deadline));
  }

  private <R extends ApiObject> Informer<R> inform(Source<R> source) {
    Informer<R> informer =
        new Informer<>(
            Api.withoutRepeats(client),
            source,
            new Cache<>(key -> api.get(source.kind(), key)),
            watchSettings(),
            () -> !neededKinds.contains(source.kind().resourceName()));
    informers.add(informer);
    return informer;
  }

  /**
   * Asking takes a POST, so controllers that only read do not ask; the lists that follow tell
   * enough.
   */
  private Optional<String> denied(Access access) {
    return required.stream().allMatch(Access::isReadOnly) ? Optional.empty() : access.denied(api);
  }

  private boolean canWatch(Source<?> source) {
    try {
      return denied(source.access()).isEmpty() && api.serves(source);
    } catch (KubernetesClientException e) {
      LOG.warn("Not watching {}: {}", source.kind().resourceName(), Failure.messageOf(e));
      return false;
    }
  }
}
