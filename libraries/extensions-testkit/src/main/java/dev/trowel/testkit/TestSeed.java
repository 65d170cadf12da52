package dev.trowel.testkit;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.admission.WebhookSet;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.testkit.internal.Crds;
import dev.trowel.testkit.internal.faults.Invariants;
import dev.trowel.testkit.internal.gardenlet.ClusterNews;
import dev.trowel.testkit.internal.gardenlet.Rbac;
import dev.trowel.testkit.internal.webhooks.ServedWebhooks;
import dev.trowel.testkit.internal.webhooks.TestCaller;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A test's own shoot on the JVM's {@link LocalApiServer}, and the controllers that the test runs
 * there. {@link WithSeed} hands one to each test and closes it afterwards.
 */
public final class TestSeed extends Gardenlet {
  static final String GARDENER_VERSION = "v1.150.0";

  private static final int REQUESTS_SHOWN = 20;

  private final Deque<Runnable> running = new ArrayDeque<>();
  private final List<Gardenlet> neighbours = new ArrayList<>();
  private final FaultInjector faults = new FaultInjector();
  private final Invariants invariants = new Invariants();
  private volatile @Nullable String token;
  private volatile @Nullable KubernetesClient sharedClient;
  private volatile String gardenerVersion = GARDENER_VERSION;
  private volatile Optional<KubernetesClient> garden = Optional.empty();

  TestSeed() {
    this(new ClusterNews());
  }

  private TestSeed(ClusterNews clusterNews) {
    super(LocalApiServer.shared().client(), newShootName(), clusterNews);
    Crds.install(api, Crds.MANAGED_RESOURCES, false);
    Crds.OF_EVERY_SEED.forEach(kind -> Crds.install(api, kind, false));
    faults.afterRequest(
        request -> invariants.check("after " + request.method() + " " + request.path()));
  }

  /**
   * Gives the controllers that are started from now on only the rights that manifests grant, in
   * place of an administrator's. If the server refuses one of their requests, the next wait fails
   * with its reason, or else the end of the test.
   *
   * @param manifests YAML, such as a rendered chart. Each role that it binds to a ServiceAccount
   *     counts, or each role if it has no bindings. Other objects are ignored.
   */
  public void restrictTo(String manifests) {
    token = Rbac.tokenFor(manifests);
    faults.onForbidden(
        refusal -> invariants.violated("the RBAC allows each request, but " + refusal));
  }

  /**
   * Checks an invariant after each request of the controllers, before they get the answer. If it is
   * false or throws, the next wait fails and names the request, or else the end of the test.
   */
  public void always(String invariant, Callable<Boolean> holds) {
    invariants.add(invariant, holds);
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
    KubernetesClient client = newClient();
    running.push(client::close);
    Controllers.Builder all =
        Controllers.builder(client)
            .with(controllers)
            .with(clusterNews.receiver(faults::hasDisturbedWatches))
            .gardenerVersion(gardenerVersion);
    garden.ifPresent(all::garden);
    RunningControllers started = all.start();
    running.push(started::close);
    if (!poll(started::isReady)) {
      throw new AssertionError("the controllers did not get ready" + diagnostics());
    }
    return started;
  }

  /**
   * Sets the gardenlet's version for the controllers that are started from now on. By default it is
   * a current one; the empty text means unknown.
   */
  public void gardenerVersion(String version) {
    gardenerVersion = version;
  }

  /**
   * Gives the controllers that are started from now on a garden, for which this seed's own client
   * will do. By default they have none.
   */
  public void garden(KubernetesClient client) {
    garden = Optional.of(client);
  }

  /**
   * Runs Trowel's webhook server on loopback and has the API server call it, from when this returns
   * until {@link #stop}. Whatever their failure policy, a failed call fails the write.
   *
   * <p>A seed's webhook sees only this shoot's namespace, and cluster-scoped objects. The namespace
   * gets each of Gardener's provider and extension labels that the webhook selects, unless it has
   * the key already. A shoot's webhook is registered with {@link #shoot}. CRDs are installed for
   * Trowel's models; for another custom kind, call {@link #install} first.
   *
   * @param webhooks each a {@code Webhook}, with a name of its own. The parameter has the core's
   *     type so that this class also works without {@code extensions-webhook}.
   */
  public void serve(WebhookSet... webhooks) {
    KubernetesClient client = newClient();
    running.push(client::close);
    ApiClient own = ApiClient.of(client);
    TestCaller caller =
        new TestCaller(
            () -> own,
            name -> own.get(Cluster.class, ObjectKey.clusterScoped(name)),
            namespace(),
            () -> ApiClient.of(shoot().client()));
    ServedWebhooks.start(api, List.of(webhooks), caller, running::push);
  }

  /** Sets labels on the shoot's namespace. Webhooks' selectors see them a moment later. */
  public void labelNamespace(Map<String, String> labels) {
    api.createOrPatch(
        Kinds.NAMESPACES,
        ObjectKey.clusterScoped(namespace()),
        json -> labels.forEach(json.withObject("/metadata/labels")::put));
  }

  /** Stops the controllers and webhooks, as a shutdown would. They can be started again. */
  public void stop() {
    while (!running.isEmpty()) {
      running.pop().run();
    }
  }

  /** Returns a further shoot on the same seed, which is cleaned up with this one. */
  public Gardenlet anotherShoot() {
    Gardenlet neighbour = new Gardenlet(client(), newShootName(), clusterNews);
    neighbours.add(neighbour);
    return neighbour;
  }

  /** Returns the requests that the controllers have tried to send so far, oldest first. */
  public List<ApiRequest> requests() {
    return faults.requests();
  }

  /** Returns the fault injector between the controllers and the server. */
  public FaultInjector faults() {
    return faults;
  }

  /** Stops the controllers and removes what the test created. */
  @Override
  public void close() {
    try (faults) {
      stop();
      Optional.ofNullable(sharedClient).ifPresent(KubernetesClient::close);
      neighbours.forEach(Gardenlet::close);
      super.close();
    }
    invariants.require();
  }

  /** A further shoot that a contract can prepare like this one, and that is cleaned up with it. */
  TestSeed neighbour() {
    TestSeed neighbour = new TestSeed(clusterNews);
    neighbours.add(neighbour);
    return neighbour;
  }

  /** One client for controllers that follow each other. It is closed with this seed. */
  KubernetesClient sharedClient() {
    if (sharedClient == null) {
      sharedClient = newClient();
    }
    return sharedClient;
  }

  @Override
  boolean poll(BooleanSupplier condition) {
    return super.poll(
        () -> {
          boolean holds = condition.getAsBoolean();
          invariants.require();
          return holds;
        });
  }

  @Override
  Path kubeconfigOf(LocalApiServer shoot) {
    return faults.kubeconfig(shoot);
  }

  private KubernetesClient newClient() {
    return token == null
        ? faults.newClient(LocalApiServer.shared())
        : faults.newClient(LocalApiServer.shared(), token);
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
