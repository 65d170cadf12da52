package dev.trowel.testkit;

import static java.util.Objects.requireNonNull;

import dev.trowel.core.controller.Controller;
import dev.trowel.core.internal.runtime.RuntimeOptions;
import dev.trowel.core.internal.runtime.Supervisor;
import dev.trowel.core.internal.runtime.WatchSettings;
import dev.trowel.core.reconcile.Tasks;
import dev.trowel.testkit.internal.faults.Invariants;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a {@link FaultSweep}'s story, with at most one fault. It has a shoot of its own, and
 * plays the kubelet: a controller that the fault has stopped is started anew.
 */
public final class FaultRun {
  private static final Duration QUIET = Duration.ofMillis(60);

  /** So that a frozen watch is noticed in seconds. */
  private static final WatchSettings BRIEF =
      new WatchSettings(Duration.ofSeconds(1), Duration.ofSeconds(1), Duration.ofSeconds(20));

  private final TestSeed seed = new TestSeed();
  private final FaultInjector faults = seed.faults();
  private final FaultSweep.@Nullable Point point;
  private final Invariants invariants = new Invariants();
  private final List<ApiRequest> counted = new ArrayList<>();
  private final Tasks tasks = new Tasks();
  private final Object process = new Object();
  private @Nullable Supplier<Controller> controllers;
  private @Nullable Supervisor running;
  private volatile Runnable otherWriter = () -> {};
  private volatile boolean armed;
  private volatile long lastBusy = System.nanoTime();

  FaultRun(FaultSweep.@Nullable Point point) {
    this.point = point;
    var unusedFile = faults.kubeconfig(LocalApiServer.shared()); // So that arm() knows the server.
    faults.beforeRequest(this::note);
    faults.afterRequest(
        request -> {
          if (request.isWrite()) {
            invariants.check("after " + request);
          }
        });
    var unused = tasks.every(Duration.ofMillis(10), this::restartIfStopped);
  }

  /**
   * Returns the run's shoot and gardenlet. Reach further servers through its {@link
   * TestSeed#faults}.
   */
  public TestSeed seed() {
    return seed;
  }

  /** Starts a controller, in place of the one so far. After a crash it asks for a new one. */
  public void start(Supplier<Controller> factory) {
    synchronized (process) {
      stop();
      controllers = factory;
      factory.get().kinds().forEach(seed::install);
      launch();
    }
  }

  /** Shuts the controller down. */
  public void stop() {
    synchronized (process) {
      if (running != null) {
        running.close();
      }
      running = null;
    }
  }

  /** Ends the preparation: from here on requests are counted, and the fault may strike. */
  public void arm() {
    settle();
    if (FaultSweep.Point.RESTART.equals(point)) {
      faults.servers().forEach(server -> server.restart(() -> {}));
    }
    faults.servers().forEach(faults::rememberView);
    armed = true;
  }

  /** Checks an invariant after each write of the controller, and at the end. */
  public void always(String invariant, Callable<Boolean> holds) {
    invariants.add(invariant, holds);
  }

  /** Stops checking an invariant, before the story goes on to something that ends it. */
  void noLonger(String invariant) {
    invariants.check("in the end");
    invariants.remove(invariant);
  }

  /** Reports a violation that the story has seen for itself, from any thread. */
  public void violated(String invariant) {
    invariants.violated(invariant);
  }

  /** Gives the sweep a foreign write to put before each request. It must never be undone. */
  public void otherWriter(Runnable write, Callable<Boolean> survives) {
    otherWriter =
        () -> {
          write.run();
          always("no foreign write is undone", survives);
        };
  }

  /** Waits for a condition, for as long as the gardenlet would. */
  public void waitUntil(String goal, BooleanSupplier condition) {
    if (!seed.poll(condition)) {
      throw new AssertionError("it never came true that " + goal + seed.diagnostics());
    }
  }

  /** Waits until the controller runs, has caught up, and has not written for a moment. */
  public void settle() {
    waitUntil(
        "the controller is at rest",
        () -> {
          synchronized (process) {
            if (faults.isStopped()
                || faults.isLagging()
                || (running != null && !running.isIdle())) {
              lastBusy = System.nanoTime();
            }
          }
          return System.nanoTime() - lastBusy > QUIET.toNanos();
        });
  }

  /** Ends the story's disturbed part, once the controller is at rest. */
  public void disarm() {
    settle();
    armed = false;
  }

  /** The requests that the fault could have struck at. */
  synchronized List<ApiRequest> counted() {
    return List.copyOf(counted);
  }

  /** Runs the story, cleans up, and returns the end state. */
  Object tell(FaultSweep.Story story) throws Exception {
    Object end;
    try (seed;
        tasks;
        AutoCloseable controller = this::stop) {
      end = story.tell(this);
      invariants.check("in the end");
    } catch (Exception | AssertionError e) {
      invariants.require(); // It is the likelier cause.
      throw e;
    }
    invariants.require();
    return end;
  }

  @SuppressWarnings("ReferenceEquality") // A repeat of the request is equal, and is not meant.
  private synchronized void note(ApiRequest request) {
    if (request.isWrite()) {
      lastBusy = System.nanoTime();
    }
    if (!armed || request.isWatch() || request.isAccessReview()) {
      return;
    }
    counted.add(request);
    if (point != null && counted.size() == point.request()) {
      point
          .fault()
          .ifPresentOrElse(fault -> faults.inject(fault, each -> each == request), otherWriter);
    }
  }

  private void restartIfStopped() {
    if (faults.isStopped()) {
      synchronized (process) {
        if (faults.isStopped() && running != null) {
          stop();
          faults.heal();
          launch();
        }
      }
    }
  }

  private void launch() {
    RuntimeOptions options = RuntimeOptions.embedded(null).with(BRIEF);
    KubernetesClient client = seed.sharedClient();
    Controller controller = requireNonNull(controllers).get();
    try {
      running = Supervisor.start(client, controller::serve, controller::install, options);
    } catch (IllegalStateException failedStart) {
      faults.heal(); // The fault has struck at start-up, and the process has exited.
      running = Supervisor.start(client, controller::serve, controller::install, options);
    }
  }
}
