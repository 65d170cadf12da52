package dev.trowel.testkit.internal.machines;

import static dev.trowel.testkit.internal.machines.MachineKind.CLASS;
import static dev.trowel.testkit.internal.machines.MachineKind.DEPLOYMENT;
import static dev.trowel.testkit.internal.machines.MachineKind.MACHINE;
import static dev.trowel.testkit.internal.machines.MachineKind.MANAGER;
import static dev.trowel.testkit.internal.machines.MachineKind.SECRET;
import static dev.trowel.testkit.internal.machines.MachineKind.SET;
import static java.util.Comparator.naturalOrder;
import static java.util.stream.Collectors.toSet;

import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.ObjectGoneException;
import dev.trowel.core.reconcile.Outcome;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One namespace's machine-controller-manager. */
public final class MachineNamespace {
  private static final Duration RETRY = Duration.ofSeconds(1);

  public final MachineStore store;
  private final Vms vms;
  private boolean stale;
  private boolean scaledDown;

  public MachineNamespace(MachineStore store, Vms vms) {
    this.store = store;
    this.vms = vms;
  }

  /** Has the next reconcile start from what the server holds. */
  public synchronized void distrust() {
    stale = true;
  }

  /** Does all that can be done now. The counts in the statuses are written at the end. */
  public synchronized Outcome reconcile() {
    try {
      if (stale) {
        store.refresh();
      }
      stale = false;
      if (!isScaledUp()) {
        return Outcome.done();
      }
      Instant start = Instant.now();
      long seen;
      List<MachineObject> deployments;
      do {
        seen = store.changes();
        store
            .all(DEPLOYMENT)
            .forEach(it -> new MachineDeploymentReconcile(store, vms, it).acknowledge());
        if (vms.onlyAcknowledging) {
          return Outcome.done();
        }
        deployments = store.all(DEPLOYMENT); // A later spec must not be reported as observed.
        step();
      } while (seen != store.changes() && isScaledUp());
      if (scaledDown) {
        return Outcome.done();
      }
      new MachineReconcile(store, vms).collectOrphans();
      store.all(SET).forEach(it -> new MachineSetReconcile(store, it).report());
      deployments.forEach(it -> new MachineDeploymentReconcile(store, vms, it).report());
      return store.all(MACHINE).stream()
          .flatMap(machine -> nextLook(machine, start).stream())
          .min(naturalOrder())
          .map(time -> Duration.between(Instant.now(), time))
          .map(
              delay ->
                  Outcome.after(delay.isNegative() ? Duration.ofMillis(1) : delay.plusMillis(1)))
          .orElse(Outcome.done());
    } catch (KubernetesClientException e) {
      stale = true;
      boolean overtaken =
          e instanceof ObjectGoneException
              || ApiFailure.CONFLICT.is(e)
              || ApiFailure.NOT_FOUND.is(e);
      return overtaken ? Outcome.again() : Outcome.failed(e);
    }
  }

  private void step() {
    store.all(SET).forEach(it -> new MachineSetReconcile(store, it).adopt());
    store.all(DEPLOYMENT).forEach(it -> new MachineDeploymentReconcile(store, vms, it).step());
    store.all(SET).forEach(it -> new MachineSetReconcile(store, it).step());
    store.all(MACHINE).forEach(new MachineReconcile(store, vms)::step);
    protect(CLASS, MachineKind.FINALIZER, MACHINE, "/spec/class/name");
    protect(
        SECRET,
        MachineKind.SECRET_FINALIZER,
        CLASS,
        "/secretRef/name",
        "/credentialsSecretRef/name");
  }

  /** Keeps a finalizer on exactly those objects that a user names. */
  private void protect(MachineKind kind, String finalizer, MachineKind users, String... names) {
    Set<String> used =
        store.all(users).stream().flatMap(it -> Stream.of(names).map(it::text)).collect(toSet());
    store.all(kind).forEach(it -> store.hold(it, finalizer, used.contains(it.name())));
  }

  private Optional<Instant> nextLook(MachineObject machine, Instant start) {
    boolean atRest = machine.isRunning() || machine.isPreserved();
    return vms.dueAfter(machine, start)
        .or(() -> atRest ? Optional.empty() : Optional.of(start.plus(RETRY)));
  }

  /** It also reports the scale in the Deployment's status, which a migration waits for. */
  private boolean isScaledUp() {
    Optional<MachineObject> manager = store.find(MANAGER, MachineKind.MANAGER_NAME);
    manager
        .filter(
            it -> it.json().at("/status/observedGeneration").asLong() < it.object().generation())
        .ifPresent(
            it ->
                store.editStatus(
                    it,
                    status -> {
                      status.put("observedGeneration", it.object().generation());
                      Stream.of("replicas", "updatedReplicas", "readyReplicas", "availableReplicas")
                          .forEach(field -> status.put(field, it.replicas()));
                    }));
    boolean up = manager.map(it -> it.replicas() > 0).orElse(true);
    if (up && scaledDown) {
      store.refresh(); // A restored set without its Machines would get new ones.
    }
    scaledDown = !up;
    return up;
  }
}
