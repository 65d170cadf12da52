package dev.trowel.testkit;

import static java.util.Objects.requireNonNull;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.reconcile.WorkQueue;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.testkit.internal.Polling;
import dev.trowel.testkit.internal.machines.MachineKind;
import dev.trowel.testkit.internal.machines.MachineNamespace;
import dev.trowel.testkit.internal.machines.MachineStore;
import dev.trowel.testkit.internal.machines.Vms;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Plays machine-controller-manager: it turns MachineDeployments into MachineSets, Machines and VMs,
 * rolls them or updates them in place, and reports their status. Its requests pass no {@link
 * FaultInjector}. Thread-safe.
 *
 * <p>It rests in a namespace whose Deployment {@code machine-controller-manager} is scaled to 0,
 * and works if there is none. Like the real one, it does nothing for a Machine whose class is
 * missing, and deletes VMs that have no Machine. There are no Nodes, so nothing is drained. Unless
 * it is paused, the methods that order something return when the objects show it.
 */
public final class MachineManager implements AutoCloseable {
  private static final Duration SYNC_LIMIT = Duration.ofSeconds(30);

  private final ApiClient api;

  /** Empty for all namespaces. */
  private final String scope;

  private final Vms vms = new Vms();
  private final Map<String, MachineNamespace> namespaces = new ConcurrentHashMap<>();
  private final RunningControllers running;
  private volatile Consumer<String> waker = namespace -> {};
  private volatile boolean paused;

  MachineManager(KubernetesClient client, String scope) {
    this.api = ApiClient.of(client);
    this.scope = scope;
    MachineKind.install(api);
    running = Controllers.start(client, Controller.of("machine-manager", List.of(), this::watch));
  }

  /**
   * Serves every namespace of a cluster until it is closed. It installs the CRDs that are absent. A
   * test gets one for its own shoot from {@link ShootNamespace#machineManager}.
   */
  public static MachineManager serve(KubernetesClient client) {
    return new MachineManager(client, "");
  }

  /** Creates and deletes VMs in this cloud from now on. By default they are only names. */
  public void setCloud(MachineCloud cloud) {
    vms.cloud = requireNonNull(cloud, "cloud");
  }

  /**
   * Sets how long a new Machine stays {@code Pending}, and how long an update in place takes. No
   * thread waits meanwhile. The default is zero.
   */
  public void setBootTime(Duration time) {
    vms.bootTime = requireNonNull(time, "time");
  }

  /**
   * Sets how long a deleted Machine stays {@code Terminating}, whether it has a VM or not. The real
   * manager takes about 30 seconds. The default is zero.
   */
  public void setDeletionTime(Duration time) {
    vms.deletionTime = requireNonNull(time, "time");
  }

  /**
   * Has the cloud refuse to create and to delete VMs, until {@link #release}.
   *
   * @param prefix of the Machines' names, such as their deployment's name; empty for all
   * @param description the cloud's error
   */
  public void fail(String prefix, String description) {
    vms.failingPrefixes.put(prefix, description);
    sync();
  }

  /**
   * Keeps Machines from finishing, until {@link #release}: they stay {@code Pending}, {@code
   * Terminating}, or {@code ReadyForUpdate} in place. Machines that are running go on running.
   *
   * @param prefix of the Machines' names, such as their deployment's name; empty for all
   */
  public void hold(String prefix) {
    vms.heldPrefixes.add(prefix);
    sync();
  }

  /**
   * Prolongs the moment after a change of a MachineDeployment, until {@link #release}: its status
   * has the new {@code observedGeneration} with the old counts and failed machines, and nothing
   * else happens. With the real manager that moment lasts about a tenth of a second.
   */
  public void holdAfterObserving() {
    sync();
    vms.onlyAcknowledging = true;
  }

  /** Ends every failure and hold. */
  public void release() {
    vms.onlyAcknowledging = false;
    vms.failingPrefixes.clear();
    vms.heldPrefixes.clear();
    sync();
  }

  /** Sets a MachineDeployment's replicas, as the cluster autoscaler does. */
  public void autoscale(String deployment, int replicas) {
    api.writer(require(MachineKind.DEPLOYMENT, deployment))
        .editJson(json -> json.withObjectProperty("spec").put("replicas", replicas));
    sync();
  }

  /** Lets a manual update in place take this Machine, as a label on its Node would. */
  public void selectForUpdate(String machine) {
    vms.selected.add(require(MachineKind.MACHINE, machine).name());
    sync();
  }

  /** Returns the MachineDeployments, as the server has them now. */
  public List<AnyObject> deployments() {
    return MachineKind.DEPLOYMENT.list(api, scope);
  }

  /** Returns the Machines, as the server has them now. */
  public List<AnyObject> machines() {
    return MachineKind.MACHINE.list(api, scope);
  }

  /** Returns the VMs that exist, by the names of their Machines. A VM outlasts a migration. */
  public Set<String> vms() {
    return vms.names();
  }

  /** Stops all work. When this returns, no reconcile is under way. */
  public void pause() {
    paused = true;
    namespaces.values().forEach(MachineNamespace::distrust);
  }

  /** Goes on, and returns when it has looked at everything once. */
  public void resume() {
    paused = false;
    sync();
  }

  /** Does on this thread what the watches have yet to ask for. */
  public void sync() {
    if (scope.isEmpty()) {
      deployments().forEach(deployment -> in(deployment.namespace()));
    }
    for (String namespace : scope.isEmpty() ? namespaces.keySet() : Set.of(scope)) {
      in(namespace).distrust();
      if (!Polling.until(SYNC_LIMIT, () -> isFinished(reconcile(namespace)))) {
        throw new AssertionError("the machines in " + namespace + " did not come to rest");
      }
      waker.accept(namespace); // For what is due later.
    }
  }

  /** Stops. The objects and the VMs stay. */
  @Override
  public void close() {
    pause();
    running.close();
  }

  private static boolean isFinished(Outcome outcome) {
    if (outcome.failure().isPresent()) {
      throw new IllegalStateException(
          "a reconcile of the machines failed", outcome.failure().get());
    }
    return outcome.isDone() || outcome.delay().isPresent();
  }

  private void watch(Setup setup) {
    WorkQueue queue =
        setup.queue(
            QueueOptions.named("machines")
                .withWorkers(scope.isEmpty() ? 4 : 1)
                .withBackoff(Duration.ofMillis(20), Duration.ofSeconds(1)),
            request -> reconcile(request.key().name()));
    waker = namespace -> queue.add(ObjectKey.clusterScoped(namespace));
    for (MachineKind kind : MachineKind.values()) {
      setup
          .cache(kind.in(scope))
          .listen(
              (before, after) -> {
                AnyObject object = after != null ? after : requireNonNull(before);
                MachineStore store = in(object.namespace()).store;
                if (after != null ? store.note(kind, object) : store.noteGone(kind, object)) {
                  waker.accept(object.namespace());
                }
              });
    }
  }

  private Outcome reconcile(String namespace) {
    MachineNamespace machines = in(namespace);
    synchronized (machines) {
      return paused ? Outcome.done() : machines.reconcile();
    }
  }

  private MachineNamespace in(String namespace) {
    return namespaces.computeIfAbsent(
        namespace, name -> new MachineNamespace(new MachineStore(api, name), vms));
  }

  private AnyObject require(MachineKind kind, String name) {
    return kind.list(api, scope).stream()
        .filter(it -> it.name().equals(name))
        .findFirst()
        .orElseThrow(
            () -> new AssertionError(kind.resource.kind() + " " + name + " does not exist"));
  }
}
