package dev.trowel.testkit.internal.machines;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.kinds.Worker;
import dev.trowel.testkit.FaultRun;
import dev.trowel.testkit.TestSeed;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plays the autoscaler for one Worker, and knows what its actuator may change. Thread-safe. */
public final class MachineInvariants {
  private static final String POOL = "worker.gardener.cloud/pool";

  private final TestSeed seed;
  private final Map<String, JsonNode> revisions = new HashMap<>();
  private final Set<String> dueToRoll = new HashSet<>();
  private @Nullable Scaled scaled;

  private record Scaled(Worker worker, String deployment, int replicas) {}

  public MachineInvariants(TestSeed seed) {
    this.seed = seed;
  }

  public TestSeed seed() {
    return seed;
  }

  public void guard(FaultRun run) {
    run.always("no pool rolls unless its hash changed", this::noneRolledUnasked);
    run.always("the autoscaler's replica count is never undone", this::keepsScale);
  }

  /** Sets the first deployment that has room to so many machines more than its minimum. */
  public synchronized void autoscale(Worker worker, int extra) {
    for (Worker.MachineDeployment limits : seed.get(worker).status().machineDeployments()) {
      if (limits.minimum() < limits.maximum()) {
        scaled = new Scaled(worker, limits.name(), limits.minimum() + extra);
        seed.machineManager().autoscale(scaled.deployment, scaled.replicas);
        return;
      }
    }
  }

  /** The autoscaler does not run while a shoot is hibernated. */
  public synchronized void stopAutoscaler() {
    scaled = null;
  }

  /** Lets each deployment of a pool roll once. */
  public synchronized void hashChanges(String pool) {
    for (AnyObject deployment : seed.machineManager().deployments()) {
      if (pool.equals(deployment.labels().getOrDefault(POOL, pool))) {
        dueToRoll.add(deployment.name());
      }
    }
  }

  public synchronized Set<String> dueToRoll() {
    return Set.copyOf(dueToRoll);
  }

  private synchronized boolean noneRolledUnasked() {
    for (AnyObject deployment : seed.machineManager().deployments()) {
      JsonNode now = new MachineObject(MachineKind.DEPLOYMENT, deployment).revision();
      JsonNode before = revisions.put(deployment.name(), now);
      if (before != null && !before.equals(now) && !dueToRoll.remove(deployment.name())) {
        throw new AssertionError("%s went from %s to %s".formatted(deployment, before, now));
      }
    }
    return true;
  }

  private synchronized boolean keepsScale() {
    if (scaled == null || isBeingDeleted(scaled.worker)) {
      scaled = null;
      return true;
    }
    for (AnyObject deployment : seed.machineManager().deployments()) {
      int replicas = deployment.json().at("/spec/replicas").asInt();
      if (deployment.name().equals(scaled.deployment) && replicas != scaled.replicas) {
        throw new AssertionError(
            "%s went from %d to %d".formatted(deployment, scaled.replicas, replicas));
      }
    }
    return true;
  }

  private boolean isBeingDeleted(Worker worker) {
    return ApiClient.of(seed.client())
        .get(Worker.class, worker.key())
        .flatMap(Worker::lastOperation)
        .filter(last -> last.type().equals(OperationType.DELETE))
        .isPresent();
  }
}
