package dev.trowel.core.internal.runtime;

import dev.trowel.core.client.Access;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.internal.shared.client.ClientPool;
import dev.trowel.core.internal.shared.metrics.Meters;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.reconcile.Tasks;
import dev.trowel.core.reconcile.WorkQueue;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The watches, queues and threads that start and end together. A process has one scope for its
 * services, and a new one for each leadership. The leader's scope uses the watches of the services
 * where it can.
 */
final class Scope implements Setup {
  private record Demand(
      Source<?> source, Set<Cache.Option> options, SharedWatch watch, CacheView<?> view) {
    CompletableFuture<Void> filled() {
      return watch.store().filled();
    }
  }

  private record Condition(BooleanSupplier holds, String otherwise) {}

  private final ApiClient client;
  private final RuntimeOptions options;
  private final @Nullable Scope outer;
  private final Tasks tasks = new Tasks();
  private final ClientPool clients = new ClientPool();
  private final Map<String, SharedWatch> watches = new ConcurrentHashMap<>();
  private final LateWatches lateWatches;
  private final List<Demand> demands = new ArrayList<>();
  private final List<Loop> loops = new ArrayList<>();
  private final List<Access> required = new ArrayList<>();
  private final List<Consumer<Gauges>> exports = new ArrayList<>();
  private final List<Condition> conditions = new ArrayList<>();
  private final List<Runnable> endings = new ArrayList<>();
  private volatile boolean working;
  private boolean ended;

  Scope(ApiClient client, RuntimeOptions options, @Nullable Scope outer) {
    this.client = client;
    this.options = options;
    this.outer = outer;
    this.lateWatches = new LateWatches(client, this::startWatch);
  }

  @Override
  public ApiClient client() {
    return client;
  }

  @Override
  public Tasks tasks() {
    return tasks;
  }

  @Override
  public ClientPool clients() {
    return clients;
  }

  @Override
  public <T extends HasMetadata> Cache<T> cache(Source<T> source, Cache.Option... given) {
    Set<Cache.Option> tolerated =
        Set.copyOf(
            List.of(
                List.of(given).contains(Cache.Option.ON_DEMAND) ? Cache.Option.values() : given));
    SharedWatch watch = watchOf(source);
    watch.demand(source, tolerated);
    CacheView<T> view =
        new CacheView<>(
            watch.store(), source.kind(), client.fabric8().getKubernetesSerialization());
    demands.add(new Demand(source, tolerated, watch, view));
    if (!tolerated.contains(Cache.Option.OPTIONAL)) {
      require(source.access());
    }
    return view;
  }

  @Override
  public WorkQueue queue(QueueOptions given, WorkQueue.Handler handler) {
    int workers = options.workers().getOrDefault(given.name(), given.workers());
    Loop loop = new Loop(given.withWorkers(workers), handler, client, tasks, lateWatches);
    loop.reportTo(options.metrics().of(loop));
    loops.add(loop);
    return loop;
  }

  @Override
  public void require(Access access) {
    required.add(access);
  }

  @Override
  public void readyOnlyIf(BooleanSupplier condition, String otherwise) {
    conditions.add(new Condition(condition, otherwise));
  }

  @Override
  public void export(Consumer<Gauges> reporter) {
    exports.add(reporter);
  }

  @Override
  public Meters meters() {
    return options.metrics();
  }

  @Override
  public Optional<String> gardenerVersion() {
    return options.gardenerVersion();
  }

  @Override
  public Optional<ApiClient> garden() {
    return options.garden().get();
  }

  @Override
  public void atEnd(Runnable action) {
    endings.add(action);
  }

  List<Access> requiredAccess() {
    return required;
  }

  Stream<Source<?>> requiredSources() {
    return without(Cache.Option.OPTIONAL).map(Demand::source);
  }

  /** Starts the watches that work waits for. The result completes when they have listed. */
  CompletableFuture<Void> fill() {
    without(Cache.Option.IN_BACKGROUND).forEach(demand -> demand.watch().start());
    return CompletableFuture.allOf(
        without(Cache.Option.IN_BACKGROUND)
            .map(Demand::filled)
            .toArray(CompletableFuture<?>[]::new));
  }

  /** Tells the listeners of all objects, and then starts the workers and the other watches. */
  void begin() {
    demands.forEach(demand -> demand.view().open());
    loops.forEach(Loop::start);
    watches.values().forEach(SharedWatch::startUnlessOnDemand);
    var unused = tasks.every(Duration.ofMinutes(1), clients::dropIdle);
    working = true;
  }

  Stream<String> whyNotReady() {
    List<String> unfilled =
        without(Cache.Option.ON_DEMAND)
            .filter(demand -> !demand.filled().isDone())
            .map(demand -> demand.source().kind().resourceName() + " are not listed yet")
            .toList();
    if (!unfilled.isEmpty()) {
      return unfilled.stream();
    }
    return working
        ? conditions.stream().filter(it -> !it.holds().getAsBoolean()).map(Condition::otherwise)
        : Stream.of("the controllers are starting or stopping");
  }

  boolean isIdle() {
    return working
        && without(Cache.Option.ON_DEMAND).allMatch(demand -> demand.filled().isDone())
        && loops.stream().allMatch(loop -> loop.depth() == 0 && loop.runningFor().isEmpty());
  }

  Stream<String> whyBroken() {
    return Stream.concat(
        watches.values().stream().flatMap(watch -> watch.whyNotWatching().stream()),
        loops.stream()
            .filter(Loop::hasLostAWorker)
            .map(loop -> "a worker of the controller " + loop.settings().name() + " has died"));
  }

  /** The controller and the object of each reconcile that runs. */
  List<String> running() {
    return loops.stream()
        .flatMap(loop -> loop.running().stream().map(key -> loop.settings().name() + " " + key))
        .toList();
  }

  void report(Gauges gauges) {
    if (working) {
      exports.forEach(reporter -> reporter.accept(gauges));
    }
  }

  /** Cancels all reconciles and ends the watches. */
  void stop(RunningReconcile.Reason why) {
    working = false;
    loops.forEach(loop -> loop.stop(why));
    demands.forEach(demand -> demand.view().close());
    watches.values().forEach(SharedWatch::stop);
  }

  /** Returns whether all reconciles ended in time. */
  boolean awaitStopped(Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    return loops.stream().allMatch(loop -> loop.awaitStopped(deadline));
  }

  /** Does nothing the second time. */
  void end() {
    if (ended) {
      return;
    }
    ended = true;
    try (tasks;
        clients) {
      watches.values().forEach(SharedWatch::stop); // A reconcile may have added one as it ended.
      endings.forEach(Runnable::run);
    }
  }

  private SharedWatch watchOf(Source<?> source) {
    String objects = source.path("");
    return Optional.ofNullable(outer)
        .map(services -> services.watches.get(objects))
        .orElseGet(
            () ->
                watches.computeIfAbsent(
                    objects, absent -> new SharedWatch(client, source, options.watches(), tasks)));
  }

  private Store startWatch(Source<?> source) {
    SharedWatch watch = watchOf(source);
    watch.demand(source, Set.of(Cache.Option.OPTIONAL));
    watch.start();
    return watch.store();
  }

  private Stream<Demand> without(Cache.Option option) {
    return demands.stream().filter(demand -> !demand.options().contains(option));
  }
}
