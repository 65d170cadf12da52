package dev.trowel.testkit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.OperationType;
import dev.trowel.kinds.Worker;
import dev.trowel.testkit.internal.machines.MachineInvariants;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The {@link ActuatorContract} for a Worker whose machines come from machine-controller-manager.
 * Each test and each run of the sweep has a {@link MachineManager}, whose VMs are the "cloud". Give
 * a pool a maximum above its minimum, so that the autoscaler can add a machine.
 *
 * <p>The sweep has the further stories {@code roll}, {@code hibernate} and {@code wake}, and two
 * further invariants: no pool rolls unless its hash changed, and the autoscaler's replica count is
 * never undone.
 *
 * @param <R> always {@link Worker}
 */
public abstract class WorkerContract<R extends Worker> extends ActuatorContract<R> {
  private final Map<String, MachineInvariants> shoots = new ConcurrentHashMap<>();

  /** For subclasses. */
  protected WorkerContract() {}

  /** The VMs. Override it to add more. */
  @Override
  protected Set<String> cloudResources(String namespace) throws Exception {
    MachineInvariants shoot = shoots.get(namespace);
    return shoot == null ? Set.of() : shoot.seed().machineManager().vms();
  }

  /** Has the autoscaler add a machine. An override should call this too. */
  @Override
  protected void use(TestSeed seed, R worker) throws Exception {
    machinesOf(seed).autoscale(worker, 1);
  }

  @Override
  final void equipShoot(TestSeed seed) throws Exception {
    shoots.put(seed.namespace(), new MachineInvariants(seed));
    seed.machineManager();
    seed.scaleMachineManager(1);
    super.equipShoot(seed);
  }

  @Override
  final void guard(FaultRun run) {
    machinesOf(run.seed()).guard(run);
  }

  @Override
  final Map<String, FaultSweep.Story> stories() {
    LifecycleStories<R> lifecycle = new LifecycleStories<>(this);
    Map<String, FaultSweep.Story> stories = lifecycle.all();
    stories.put("roll", run -> lifecycle.end(run, roll(run, lifecycle.created(run))));
    stories.put("hibernate", run -> lifecycle.end(run, hibernate(run, lifecycle.created(run))));
    stories.put("wake", run -> lifecycle.end(run, wake(run, lifecycle.created(run))));
    return stories;
  }

  /** The first pool's hash changes. The foreign write is the autoscaler's removal of a machine. */
  private R roll(FaultRun run, R worker) {
    MachineInvariants machines = machinesOf(run.seed());
    ObjectNode spec = worker.json().withObjectProperty("spec").retain("pools");
    ObjectNode pool = spec.withObject("/pools/0");
    pool.put("nodeAgentSecretName", pool.path("nodeAgentSecretName").asText() + "-next");
    machines.hashChanges(pool.path("name").asText());
    run.otherWriter(() -> machines.autoscale(worker, 0), () -> true);
    run.arm();
    run.seed().requestReconcile(worker, spec.toString());
    run.seed().awaitSucceeded(worker, OperationType.RECONCILE);
    run.disarm();
    if (!machines.dueToRoll().isEmpty()) {
      run.violated("a changed hash rolls its pool, but not " + machines.dueToRoll());
    }
    machines.autoscale(worker, 1); // So that all runs end alike.
    return worker;
  }

  private R hibernate(FaultRun run, R worker) {
    fallAsleep(run);
    run.arm();
    reconcile(run, worker);
    if (!run.seed().machineManager().vms().isEmpty()) {
      run.violated("a hibernated shoot has no VM");
    }
    return worker;
  }

  private R wake(FaultRun run, R worker) {
    fallAsleep(run);
    reconcile(run, worker);
    run.seed().setHibernation(false, true);
    run.arm();
    int minimum =
        reconcile(run, worker).spec().pools().stream().mapToInt(Worker.Pool::minimum).sum();
    if (run.seed().machineManager().vms().size() != minimum) {
      run.violated("a shoot that wakes up gets its minimum of machines");
    }
    return worker;
  }

  private void fallAsleep(FaultRun run) {
    machinesOf(run.seed()).stopAutoscaler();
    run.seed().setHibernation(true, false);
  }

  private R reconcile(FaultRun run, R worker) {
    run.seed().patchStatus(worker, "observedGeneration: 0"); // Only a reconcile mends this.
    run.seed().requestOperation(worker, Annotations.OPERATION_RECONCILE);
    return run.seed().awaitSucceeded(worker, OperationType.RECONCILE);
  }

  private MachineInvariants machinesOf(TestSeed seed) {
    return requireNonNull(shoots.get(seed.namespace()), "the contract did not prepare this shoot");
  }
}
