package dev.trowel.core.internal.metrics;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import dev.trowel.core.internal.runtime.Loop;
import dev.trowel.core.internal.runtime.LoopMetrics;
import dev.trowel.core.internal.runtime.RuntimeMetrics;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.Setup;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** The metrics of controller-runtime, under the names that a seed's dashboards query. */
public final class MicrometerMetrics implements RuntimeMetrics {
  private static final Duration[] BUCKETS =
      LongStream.of(
              1, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 5_000, 10_000, 30_000, 60_000, 300_000,
              1_200_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final MeterRegistry registry;
  private final Map<String, MultiGauge> exported = new HashMap<>();
  private final Map<Meter.Id, Gauge> gauges = new HashMap<>();
  private boolean closed;

  private MicrometerMetrics(MeterRegistry registry) {
    this.registry = registry;
  }

  /** Makes the metrics for each start. The registry is never closed. */
  public static Supplier<RuntimeMetrics> in(MeterRegistry registry) {
    return () -> new MicrometerMetrics(registry);
  }

  @Override
  public synchronized void update(Consumer<Setup.Gauges> reporter) {
    if (closed) {
      return;
    }
    ListMultimap<String, MultiGauge.Row<?>> rows = ArrayListMultimap.create();
    reporter.accept(
        (name, labels, value) -> rows.put(name, MultiGauge.Row.of(tags(labels), value)));
    rows.keySet()
        .forEach(
            name ->
                exported.computeIfAbsent(
                    name, absent -> MultiGauge.builder(name).register(registry)));
    exported.forEach((name, gauge) -> gauge.register(rows.get(name), true));
  }

  @Override
  public void leadership(String lease, BooleanSupplier leads) {
    gauge(
        "leader_election_master_status", Map.of("name", lease), () -> leads.getAsBoolean() ? 1 : 0);
  }

  /** Counters stay, so that they go on if the controllers are started again. */
  @Override
  public synchronized void close() {
    update(none -> {});
    closed = true;
    gauges.values().forEach(registry::remove);
  }

  @Override
  public void count(String name, Map<String, String> labels, double amount) {
    registry.counter(name, tags(labels)).increment(amount);
  }

  @Override
  public void observe(String name, Map<String, String> labels, Duration took) {
    histogram(name, tags(labels)).record(took);
  }

  private static Tags tags(Map<String, String> labels) {
    return Tags.of(
        labels.entrySet().stream().map(label -> Tag.of(label.getKey(), label.getValue())).toList());
  }

  /**
   * A registry keeps the first gauge of a name, which would read the queue of an earlier leader.
   */
  private synchronized void gauge(String name, Map<String, String> labels, DoubleSupplier value) {
    Meter.Id id = new Meter.Id(name, tags(labels), null, null, Meter.Type.GAUGE);
    Optional.ofNullable(gauges.get(id)).ifPresent(registry::remove);
    gauges.put(id, Gauge.builder(name, value::getAsDouble).tags(tags(labels)).register(registry));
  }

  /** Registers all series of a loop, so that they read zero before anything has happened. */
  @Override
  public LoopMetrics of(Loop loop) {
    String name = loop.settings().name();
    Map<String, String> controllerLabel = Map.of("controller", name);
    Map<String, String> queueLabels = Map.of("controller", name, "name", name);
    gauge(
        "controller_runtime_max_concurrent_reconciles",
        controllerLabel,
        () -> loop.settings().workers());
    gauge("controller_runtime_active_workers", controllerLabel, loop::busy);
    gauge("workqueue_depth", queueLabels, loop::depth);
    gauge("workqueue_unfinished_work_seconds", queueLabels, () -> secondsRunning(loop).sum());
    gauge(
        "workqueue_longest_running_processor_seconds",
        queueLabels,
        () -> secondsRunning(loop).max().orElse(0));

    Tags controller = Tags.of("controller", name);
    Tags queue = controller.and("name", name);
    Map<String, Counter> totals =
        Maps.toMap(
            List.of("success", "error", "requeue", "requeue_after"),
            result ->
                registry.counter("controller_runtime_reconcile", controller.and("result", result)));
    Counter errors = registry.counter("controller_runtime_reconcile_errors", controller);
    Counter timeouts = registry.counter("controller_runtime_reconcile_timeouts", controller);
    Counter adds = registry.counter("workqueue_adds", queue);
    Counter retries = registry.counter("workqueue_retries", queue);
    Timer reconcileTime = histogram("controller_runtime_reconcile_time", controller);
    Timer waitTime = histogram("workqueue_queue_duration", queue);
    Timer workTime = histogram("workqueue_work_duration", queue);
    return new LoopMetrics() {
      @Override
      public void added() {
        adds.increment();
      }

      @Override
      public void delayed() {
        retries.increment();
      }

      @Override
      public void taken(Duration waited) {
        waitTime.record(waited);
      }

      @Override
      public void finished(Outcome outcome, Duration took, boolean timedOut) {
        requireNonNull(totals.get(resultOf(outcome))).increment();
        errors.increment(outcome.failure().isPresent() ? 1 : 0);
        timeouts.increment(timedOut ? 1 : 0);
        reconcileTime.record(took);
        workTime.record(took);
      }
    };
  }

  private static String resultOf(Outcome outcome) {
    if (outcome.failure().isPresent()) {
      return "error";
    }
    return outcome.isDone() ? "success" : outcome.delay().isPresent() ? "requeue_after" : "requeue";
  }

  private Timer histogram(String name, Tags tags) {
    return Timer.builder(name).tags(tags).serviceLevelObjectives(BUCKETS).register(registry);
  }

  private static DoubleStream secondsRunning(Loop loop) {
    return loop.runningFor().stream().mapToDouble(running -> running.toNanos() / 1e9);
  }
}
