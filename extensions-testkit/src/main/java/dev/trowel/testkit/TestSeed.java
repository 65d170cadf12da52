package dev.trowel.testkit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A test's own shoot on the JVM's {@link LocalApiServer}, and the controllers that the test runs
 * there. {@link WithSeed} hands one to each test and closes it afterwards.
 */
public final class TestSeed extends Gardenlet {
  private static final int REQUESTS_SHOWN = 20;

  private final Deque<Runnable> running = new ArrayDeque<>();
  private final List<Gardenlet> neighbours = new ArrayList<>();
  private final List<ApiRequest> requests = Collections.synchronizedList(new ArrayList<>());
  private volatile Consumer<ApiRequest> hook = request -> {};

  TestSeed() {
    super(LocalApiServer.shared().client(), newShootName());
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
    KubernetesClient client =
        LocalApiServer.shared()
            .newClient(
                new Interceptor() {
                  @Override
                  public void before(BasicBuilder builder, HttpRequest sent, RequestTags tags) {
                    String query =
                        sent.uri().getRawQuery() == null ? "" : "?" + sent.uri().getRawQuery();
                    ApiRequest request =
                        new ApiRequest(
                            sent.method(),
                            sent.uri().getRawPath() + query,
                            Strings.nullToEmpty(sent.bodyString()));
                    requests.add(request);
                    hook.accept(request);
                  }
                });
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
    return List.copyOf(requests);
  }

  /**
   * Runs code just before each request of the controllers, on their thread, in place of the hook so
   * far. If it throws, the request is not sent and fails with that exception.
   */
  public void beforeRequest(Consumer<ApiRequest> replacement) {
    hook = requireNonNull(replacement, "hook");
  }

  /** Stops the controllers and removes what the test created. */
  @Override
  public void close() {
    stop();
    neighbours.forEach(Gardenlet::close);
    super.close();
  }

  @Override
  String diagnostics() {
    List<ApiRequest> all = requests();
    return all.stream()
        .skip(Math.max(0, all.size() - REQUESTS_SHOWN))
        .map(request -> "\n  " + request)
        .collect(joining("", "\nThe controllers' last requests:", ""));
  }

  private static String newShootName() {
    return "s" + UUID.randomUUID().toString().substring(0, 8);
  }
}
