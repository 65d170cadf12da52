package dev.trowel.actuators.worker;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableListMultimap;
import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.internal.shared.options.Copyable;
import dev.trowel.core.internal.shared.time.Durations;
import dev.trowel.kinds.Worker;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;

/**
 * The actuator that turns a Worker's pools into objects for machine-controller-manager, and waits
 * for the machines. A provider only describes the machines of one pool in one zone. Names and
 * hashes are the same as in Gardener's Go library, so taking over from a Go provider replaces no
 * node.
 *
 * <p>All pools are computed and checked before the first write, and nothing is deleted or scaled
 * down once the Worker has changed or has a new request. Migration and forced deletion do nothing,
 * as the gardenlet removes the objects. Immutable.
 */
@CheckReturnValue
public final class Machines extends Copyable<Machines> implements Actuator<Worker> {
  /** The provider's code that describes machines. */
  @FunctionalInterface
  public interface Specs {
    /** Describes the machines of a pool in one zone. It should change nothing. */
    MachineSpec specFor(Worker.Pool pool, String zone, MachineContext context) throws Exception;
  }

  /** The provider's own work before or after an operation. It must be safe to repeat. */
  @FunctionalInterface
  public interface Hook {
    /** Does the work. A failure ends the operation. */
    void run(MachineContext context) throws Exception;
  }

  /** The points at which a hook can run. */
  public enum Moment {
    /** Before the pools are computed for a reconcile or a restore. */
    BEFORE_RECONCILE("pre worker reconciliation"),
    /** When the machines are ready and the unwanted ones gone. */
    AFTER_RECONCILE("post worker reconciliation"),
    /** Before anything is deleted. */
    BEFORE_DELETE("pre worker deletion"),
    /** When all machines are gone. */
    AFTER_DELETE("post worker deletion");

    private final String label;

    Moment(String label) {
      this.label = label;
    }
  }

  private Planner planner;
  private ImmutableListMultimap<Moment, Hook> hooks = ImmutableListMultimap.of();
  private Duration waitLimit = Duration.ofMinutes(5);
  private Clock clock = Clock.systemUTC();

  private Machines(Planner planner) {
    this.planner = planner;
  }

  /**
   * Returns the actuator for a provider.
   *
   * @param provider the {@code provider} of its MachineClasses, such as {@code AWS}
   */
  public static Machines of(String provider, Specs specs) {
    checkArgument(!provider.isBlank(), "the provider must not be blank");
    return new Machines(new Planner(provider, requireNonNull(specs, "specs"), false));
  }

  /**
   * Returns a copy with a further hook. The hooks of one moment run in the order in which they were
   * added.
   */
  public Machines withHook(Moment moment, Hook hook) {
    var all = ImmutableListMultimap.<Moment, Hook>builder().putAll(hooks).put(moment, hook);
    return copyWith(copy -> copy.hooks = all.build());
  }

  /**
   * Returns a copy that gives a pool without zones one zone, named after the region. By default
   * such a pool is a configuration problem.
   */
  public Machines withRegionAsDefaultZone() {
    return copyWith(copy -> copy.planner = new Planner(planner.provider(), planner.specs(), true));
  }

  /**
   * Returns a copy whose waits fail after this long. The next attempt continues the wait. The
   * default is 5 minutes.
   */
  public Machines withWaitLimit(Duration limit) {
    return copyWith(copy -> copy.waitLimit = Durations.requirePositive("the wait limit", limit));
  }

  /** Returns a copy that takes the time of day from this clock, for tests. */
  public Machines withClock(Clock other) {
    return copyWith(copy -> copy.clock = requireNonNull(other, "clock"));
  }

  @Override
  public void reconcile(Worker worker, Context context) throws Exception {
    converge(worker, context, Optional.empty());
  }

  @Override
  public void restore(Worker worker, Context context) throws Exception {
    converge(worker, context, Optional.of(MachineState.load(worker, context)));
  }

  @Override
  public void delete(Worker worker, Context context) throws Exception {
    MachineContext call = new MachineContext(worker, context);
    run(Moment.BEFORE_DELETE, call);
    new Teardown(
            call, new MachineObjects(context, worker.namespace()), new Steps(context, waitLimit))
        .run(planner);
    run(Moment.AFTER_DELETE, call);
  }

  private void converge(Worker worker, Context context, Optional<MachineState> saved)
      throws Exception {
    MachineContext call = new MachineContext(worker, context);
    run(Moment.BEFORE_RECONCILE, call);
    MachineObjects objects = new MachineObjects(context, worker.namespace());
    new Rollout(
            call,
            objects,
            new RolloutWaits(objects, new Steps(context, waitLimit)),
            new Manager(call, objects),
            clock)
        .run(planner, saved);
    if (hooks.containsKey(Moment.AFTER_RECONCILE)) {
      call.requireCurrent(); // Such a hook typically deletes what the pools no longer need.
    }
    run(Moment.AFTER_RECONCILE, call);
  }

  private void run(Moment moment, MachineContext call) throws InterruptedException {
    for (Hook hook : hooks.get(moment)) {
      Steps.run(moment.label + " hook failed", () -> hook.run(call));
    }
  }
}
