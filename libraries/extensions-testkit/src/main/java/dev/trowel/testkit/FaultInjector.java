package dev.trowel.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.json.Json;
import dev.trowel.core.kubeconfig.Kubeconfig;
import dev.trowel.testkit.internal.faults.FaultProxy;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Injects faults into a controller's requests, to test how it recovers. It stands between one
 * process and its API servers, records the requests, and disturbs the ones that a test chooses.
 * Each server gets a proxy on loopback, so the process can be this JVM or another. Thread-safe.
 */
public final class FaultInjector implements AutoCloseable {
  private record Rule(Fault fault, Predicate<ApiRequest> which) {}

  private final Map<LocalApiServer, FaultProxy> proxies = new ConcurrentHashMap<>();
  private final List<ApiRequest> requests = Collections.synchronizedList(new ArrayList<>());
  private final List<Rule> rules = new CopyOnWriteArrayList<>();
  private volatile Consumer<ApiRequest> before = request -> {};
  private final List<Consumer<ApiRequest>> after = new CopyOnWriteArrayList<>();
  private volatile Consumer<String> onForbidden = complaint -> {};
  private volatile @Nullable Throwable hookFailure;
  private volatile boolean stopped;
  private volatile Predicate<ApiRequest> heldWatches = watch -> false;
  private volatile boolean watchesDisturbed;

  /** Creates an injector that disturbs nothing yet. */
  public FaultInjector() {}

  /** Returns an administrator's client whose requests pass this injector. The caller closes it. */
  public KubernetesClient newClient(LocalApiServer server) {
    return Kubeconfig.fromFile(kubeconfig(server)).connect();
  }

  /** Returns an administrator's kubeconfig whose requests pass this injector. */
  public Path kubeconfig(LocalApiServer server) {
    return proxy(server).kubeconfig();
  }

  /** Disturbs each matching request, until {@link #heal}. Of several rules the first one counts. */
  public void inject(Fault fault, Predicate<ApiRequest> which) {
    rules.add(new Rule(requireNonNull(fault, "fault"), requireNonNull(which, "which")));
  }

  /** Disturbs only the nth matching request from now on, counting from one. */
  public void injectAt(int n, Fault fault, Predicate<ApiRequest> which) {
    AtomicInteger left = new AtomicInteger(n);
    inject(fault, request -> which.test(request) && left.decrementAndGet() == 0);
  }

  /** Applies a fault of watches at once. Any other fault needs a request, and is refused. */
  public void disturbWatches(Fault fault) {
    checkArgument(fault.strikesWatches(), "%s needs a request", fault);
    watchesDisturbed = true;
    proxies.values().forEach(proxy -> proxy.disturbWatches(fault));
  }

  /**
   * Holds back the events of the matching watches, open ones and later ones, until {@link
   * #releaseWatches} or {@link #heal}. No event is lost. This is how to test a cache that lags, as
   * in {@code holdWatches(watch -> watch.path().contains("/clusters"))}.
   */
  public void holdWatches(Predicate<ApiRequest> which) {
    watchesDisturbed = true;
    heldWatches = requireNonNull(which, "which");
    proxies.values().forEach(proxy -> proxy.holdWatches(which));
  }

  /** Delivers the events that {@link #holdWatches} has held back, in their order. */
  public void releaseWatches() {
    heldWatches = watch -> false;
    proxies.values().forEach(proxy -> proxy.holdWatches(heldWatches));
  }

  /** Notes the present as the view that {@link Fault#STOP_INTO_OLD_VIEW} goes back to. */
  public void rememberView(LocalApiServer server) {
    proxy(server).rememberView();
  }

  /**
   * Runs code before each request goes on, in place of the code so far; the place for another
   * writer to get in between. What it throws is raised when the injector is closed.
   */
  public void beforeRequest(Consumer<ApiRequest> hook) {
    before = requireNonNull(hook, "hook");
  }

  /**
   * Runs code once, before the next matching request, in place of any code that was given for
   * requests so far. What it throws is raised when the injector is closed.
   */
  public void beforeNext(Predicate<ApiRequest> which, Runnable action) {
    AtomicBoolean done = new AtomicBoolean();
    beforeRequest(
        request -> {
          if (which.test(request) && done.compareAndSet(false, true)) {
            action.run();
          }
        });
  }

  /**
   * Returns whether a fault has stopped the process. All its requests then fail, until {@link
   * #heal}.
   */
  public boolean isStopped() {
    return stopped;
  }

  /** Drops all rules, releases held watches, and lets a stopped process's successor through. */
  public void heal() {
    rules.clear();
    releaseWatches();
    stopped = false;
  }

  /** Returns the requests so far, oldest first, except the requests of a stopped process. */
  public List<ApiRequest> requests() {
    return List.copyOf(requests);
  }

  @Override
  public void close() {
    proxies.values().forEach(FaultProxy::close);
    if (hookFailure != null) {
      throw new AssertionError("the code that ran before a request failed", hookFailure);
    }
  }

  /** Runs code when the server has carried a request out, before the answer goes on. */
  void afterRequest(Consumer<ApiRequest> hook) {
    after.add(hook);
  }

  /** A client with this token whose requests pass this injector. */
  KubernetesClient newClient(LocalApiServer server, String token) {
    return server.connectWith(proxy(server).address(), token);
  }

  /** Reports each request that a server itself refuses for want of a permission. */
  void onForbidden(Consumer<String> listener) {
    onForbidden = listener;
  }

  private void forbidden(ApiRequest request, String answer) {
    // Admission answers 403 too, but names no user.
    if (answer.contains("system:serviceaccount:")) {
      onForbidden.accept(
          "%s %s got 403: %s"
              .formatted(
                  request.method(),
                  request.path(),
                  Json.read(answer, JsonNode.class).path("message").asText()));
    }
  }

  Set<LocalApiServer> servers() {
    return proxies.keySet();
  }

  /** Whether a fault has ever struck the watches, or what they show. */
  boolean hasDisturbedWatches() {
    return watchesDisturbed;
  }

  /** Whether some watch still holds events back. */
  boolean isLagging() {
    return proxies.values().stream().anyMatch(FaultProxy::isLagging);
  }

  /** What is to happen to a request that has just arrived. */
  private Optional<Fault> admit(ApiRequest request) {
    if (stopped) {
      return Optional.of(Fault.STOP_BEFORE);
    }
    requests.add(request);
    run(before, request);
    Optional<Fault> fault =
        rules.stream().filter(rule -> rule.which().test(request)).findFirst().map(Rule::fault);
    fault.ifPresent(this::strike);
    return fault;
  }

  /** Does the part of a fault that reaches beyond its request. */
  private void strike(Fault fault) {
    if (fault.strikesWatches()) {
      disturbWatches(fault);
    } else if (fault == Fault.STOP_BEFORE) {
      stopped = true;
    } else if (fault == Fault.STOP_INTO_OLD_VIEW) {
      watchesDisturbed = true;
      proxies.values().forEach(FaultProxy::goBack);
      stopped = true;
    }
  }

  private void carriedOut(ApiRequest request, Optional<Fault> fault) {
    after.forEach(hook -> run(hook, request));
    if (fault.equals(Optional.of(Fault.STOP_AFTER))) {
      stopped = true;
    }
  }

  private void run(Consumer<ApiRequest> hook, ApiRequest request) {
    try {
      hook.accept(request);
    } catch (RuntimeException | AssertionError e) {
      hookFailure = requireNonNullElse(hookFailure, e);
    }
  }

  private FaultProxy proxy(LocalApiServer server) {
    return proxies.computeIfAbsent(
        server,
        target ->
            new FaultProxy(
                new FaultProxy.Upstream(target, target.address(), target.anonymous()),
                new FaultProxy.Hooks(
                    this::admit, this::forbidden, this::carriedOut, () -> heldWatches),
                target::kubeconfigThrough));
  }
}
