package dev.trowel.testkit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.OperationType;
import dev.trowel.testkit.internal.faults.Inventory;
import dev.trowel.testkit.internal.gardenlet.NodeResults;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** The five operations of an extension object, as stories for a {@link FaultSweep}. */
final class LifecycleStories<R extends ExtensionResource<?, ?>> {
  private static final String GUARDED = "no cloud resource exists without a finalizer";
  private static final String UNCHANGED = "the cloud resources stay as they are";

  private final ActuatorContract<R> provider;

  /** What an earlier run has left in a cloud that all shoots share is not this run's fault. */
  private volatile Set<String> leftovers = Set.of();

  LifecycleStories(ActuatorContract<R> provider) {
    this.provider = provider;
  }

  /** The stories that the kind has, by name. */
  Map<String, FaultSweep.Story> all() {
    Map<String, FaultSweep.Story> stories = new LinkedHashMap<>();
    stories.put("create", this::create);
    stories.put("reconcile", this::reconcile);
    stories.put("delete", this::delete);
    if (provider.described().is(Trait.MIGRATES)) {
      stories.put("migrate", this::migrate);
      stories.put("restore", this::restore);
    }
    return stories;
  }

  private Object create(FaultRun run) throws Exception {
    begin(run);
    run.arm();
    AtomicReference<R> resource = new AtomicReference<>();
    run.always(
        GUARDED, () -> resource.get() == null || isGuarded(run, requireNonNull(resource.get())));
    resource.set(
        run.seed().create(provider.kind(), provider.spec(), Annotations.OPERATION_WAIT_FOR_STATE));
    R created = requireNonNull(resource.get());
    share(run, created);
    run.seed().requestOperation(created, Annotations.OPERATION_RECONCILE);
    return end(run, used(run, created));
  }

  private Object reconcile(FaultRun run) throws Exception {
    R resource = created(run);
    // Only a reconcile mends this. Times cannot tell, since they are in whole seconds.
    run.seed().patchStatus(resource, "observedGeneration: 0");
    keepCloud(run);
    run.arm();
    run.seed().requestOperation(resource, Annotations.OPERATION_RECONCILE);
    return end(run, run.seed().awaitSucceeded(resource, OperationType.RECONCILE));
  }

  /** A recreated object follows, which nothing that is left of the deletion may touch. */
  private Object delete(FaultRun run) throws Exception {
    R resource = created(run);
    run.always(GUARDED, () -> isGuarded(run, resource));
    run.arm();
    run.seed().deleteAndAwaitGone(resource);
    requireEmptyCloud(run);
    R recreated = succeeded(run);
    keepCloud(run);
    return end(run, recreated);
  }

  /** A late reconcile and the deletion follow, and neither may reach the actuator. */
  private Object migrate(FaultRun run) throws Exception {
    R resource = created(run);
    Handover<R> handover = run.seed().handOver(resource);
    keepCloud(run, provider::outlastsMigration);
    run.arm();
    run.seed().requestOperation(resource, Annotations.OPERATION_MIGRATE);
    run.seed().awaitSucceeded(resource, OperationType.MIGRATE);
    run.seed().awaitReleased(resource);
    run.seed().requestOperation(resource, Annotations.OPERATION_RECONCILE);
    run.seed().await(resource, "lose its request", now -> Annotations.operation(now).isEmpty());
    run.settle();
    Object state = stateOf(run, resource);
    Handover<R> carried = run.seed().deleteMigrated(handover);
    run.disarm();
    return List.of(state, restored(run, carried));
  }

  private Object restore(FaultRun run) throws Exception {
    R resource = created(run);
    keepCloud(run, provider::outlastsMigration);
    Handover<R> handover = run.seed().migrate(resource);
    run.start(provider::controller);
    run.arm();
    return restored(run, handover);
  }

  private Object restored(FaultRun run, Handover<R> handover) throws Exception {
    return end(run, run.seed().awaitSucceeded(run.seed().restore(handover), OperationType.RESTORE));
  }

  private void begin(FaultRun run) throws Exception {
    provider.equipShoot(run.seed());
    provider.guard(run);
    leftovers = Set.copyOf(provider.cloudResources(run.seed().namespace()));
    run.start(provider::controller);
  }

  R created(FaultRun run) throws Exception {
    begin(run);
    R resource = succeeded(run);
    share(run, resource);
    return resource;
  }

  private R succeeded(FaultRun run) throws Exception {
    return used(run, run.seed().create(provider.kind(), provider.spec()));
  }

  private R used(FaultRun run, R requested) throws Exception {
    R resource = run.seed().awaitSucceeded(requested, OperationType.CREATE);
    provider.use(run.seed(), resource);
    return resource;
  }

  /** Whatever the actuator made and lost track of is still there after the deletion. */
  Object end(FaultRun run, R resource) throws Exception {
    run.disarm();
    Object state = stateOf(run, resource);
    run.noLonger(UNCHANGED);
    run.seed().deleteAndAwaitGone(resource);
    requireEmptyCloud(run);
    return state;
  }

  /** The provider's own values are left out, since they may hold ids that differ each time. */
  private Object stateOf(FaultRun run, R resource) throws Exception {
    R now = run.seed().get(resource);
    return ImmutableMap.of(
        "finalizers", now.finalizers(),
        "request", Annotations.operation(now),
        "outcome", now.lastOperation().map(last -> last.state() + ": " + last.description()),
        "status",
            now.json()
                .path("status")
                .propertyStream()
                .map(Map.Entry::getKey)
                .filter(field -> !field.equals("conditions"))
                .sorted()
                .toList(),
        "results for nodes", NodeResults.of(run.seed().api, now).keySet(),
        "cloud resources", new Inventory(cloud(run)));
  }

  /** Another controller adds a label and a condition to whichever object has the name by then. */
  private void share(FaultRun run, R resource) {
    AtomicReference<String> uid = new AtomicReference<>("");
    run.otherWriter(
        () ->
            run.seed()
                .find(resource)
                .ifPresent(
                    now -> {
                      uid.set(now.uid());
                      run.seed().patch(now, "metadata: {labels: {foreign: write}}");
                      run.seed().addCondition(now, Condition.initial("Foreign"));
                    }),
        () ->
            run.seed()
                .find(resource)
                .filter(now -> now.uid().equals(uid.get()))
                .map(
                    now ->
                        now.labels().containsKey("foreign")
                            && now.conditions().stream()
                                .anyMatch(it -> it.type().equals("Foreign")))
                .orElse(true));
  }

  private boolean isGuarded(FaultRun run, R resource) throws Exception {
    return run.seed().find(resource).filter(now -> !now.finalizers().isEmpty()).isPresent()
        || cloud(run).isEmpty();
  }

  private void keepCloud(FaultRun run) throws Exception {
    keepCloud(run, resource -> true);
  }

  private void keepCloud(FaultRun run, Predicate<String> which) throws Exception {
    Set<String> before = Sets.filter(cloud(run), which::test);
    run.always(
        UNCHANGED,
        () -> {
          Set<String> now = Sets.filter(cloud(run), which::test);
          if (!now.equals(before)) {
            throw new AssertionError(
                "it gained %s and lost %s"
                    .formatted(Sets.difference(now, before), Sets.difference(before, now)));
          }
          return true;
        });
  }

  private void requireEmptyCloud(FaultRun run) throws Exception {
    if (!cloud(run).isEmpty()) {
      run.violated("delete leaves nothing in the cloud, but it left " + cloud(run));
    }
  }

  private Set<String> cloud(FaultRun run) throws Exception {
    return Sets.difference(provider.cloudResources(run.seed().namespace()), leftovers)
        .immutableCopy();
  }
}
