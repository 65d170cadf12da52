package dev.trowel.testkit;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A test's own shoot on the JVM's {@link LocalApiServer}, and the controllers that the test runs
 * there. {@link WithSeed} hands one to each test and closes it afterwards.
 */
public final class TestSeed extends Gardenlet {
  private static final int REQUESTS_SHOWN = 20;

  private final Deque<Runnable> running = new ArrayDeque<>();
  private final List<Gardenlet> neighbours = new ArrayList<>();
  private final FaultInjector faults = new FaultInjector();

  TestSeed() {
    super(LocalApiServer.shared().client(), newShootName());
    Crds.install(api, Crds.MANAGED_RESOURCES, false);
  }

  /**
   * Installs the CRDs that the controllers need, starts them on a client of their own, and waits
   * until they watch.
   */
  @CanIgnoreReturnValue
  public RunningControllers start(Controller... controllers) {
    Stream.of(controllers)
        .flatMap(controller -> controller.kinds().stream())
        .forEach(this::install);
    KubernetesClient client = faults.newClient(LocalApiServer.shared());
    running.push(client::close);
    RunningControllers started = Controllers.start(client, controllers);
    running.push(started::close);
    if (!Polling.until(timeout(), started::isReady)) {
      throw new AssertionError("the controllers did not get ready" + diagnostics());
    }
    return started;
  }

  /** Stops the controllers, as a shutdown would. They can be started again. */
  public void stop() {
    while (!running.isEmpty()) {
      running.pop().run();
    }
  }

  /** A further shoot on the same seed, which is cleaned up with this one. */
  public Gardenlet anotherShoot() {
    Gardenlet neighbour = Gardenlet.forShoot(client(), newShootName());
    neighbours.add(neighbour);
    return neighbour;
  }

  /** The requests that the controllers have tried to send so far, oldest first. */
  public List<ApiRequest> requests() {
    return faults.requests();
  }

  /** What stands between the controllers and the server. */
  public FaultInjector faults() {
    return faults;
  }

  /** Stops the controllers and removes what the test created. */
  @Override
  public void close() {
    try (faults) {
      stop();
      neighbours.forEach(Gardenlet::close);
      super.close();
    }
  }

  @Override
  String diagnostics() {
    List<ApiRequest> all =
        requests().stream()
            .filter(request -> !request.isWatch() && !request.isAccessReview())
            .toList();
    return all.stream()
        .skip(Math.max(0, all.size() - REQUESTS_SHOWN))
        .map(request -> "\n  " + request)
        .collect(joining("", "\nThe controllers' last requests:", ""));
  }

  private static String newShootName() {
    return "s" + UUID.randomUUID().toString().substring(0, 8);
  }
}
