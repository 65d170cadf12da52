package dev.trowel.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.internal.lifecycle.ExtensionKind;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.OperationType;
import dev.trowel.kinds.OperatingSystemConfig;
import dev.trowel.testkit.internal.faults.Inventory;
import dev.trowel.testkit.internal.gardenlet.NodeResults;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/**
 * The tests that every provider should pass. Extend this class and fill in the three abstract
 * methods and {@link #cloudResources}.
 *
 * <p>It takes the provider through each operation on a real API server. It repeats each one too, by
 * losing the write that reports its success, as a crash would.
 */
@WithSeed
public abstract class ActuatorContract<R extends ExtensionResource<?, ?>> {
  /** For subclasses. */
  protected ActuatorContract() {}

  /** Returns the kind under test, such as {@code Infrastructure.class}. */
  protected abstract Class<R> kind();

  /**
   * Returns a controller with a new actuator. A second call stands for another seed: it shares only
   * the cloud.
   */
  protected abstract Controller controller();

  /**
   * Returns the spec of an object that the provider can create, as YAML. It must hold the {@code
   * type}.
   */
  protected abstract String spec();

  /**
   * Identifies all that exists in the cloud for a shoot. A resource that is made anew should get a
   * new entry. If it lists other shoots' resources too, the test with a second shoot is skipped.
   *
   * <p>Only an OperatingSystemConfig may have nothing there. Leave this method out for an
   * OperatingSystemConfig; the contract itself compares its user data, units and files.
   */
  protected Set<String> cloudResources(String namespace) throws Exception {
    return Set.of();
  }

  /**
   * Runs before each test. Override it to set credentials, change the Shoot, or allow more time.
   */
  protected void prepare(TestSeed seed) throws Exception {}

  /**
   * Runs once an object has been created. Override it to add what others would put into the cloud,
   * and what the deletion must remove. For a BackupEntry, whose reconcile makes nothing there,
   * store a backup under the entry's name.
   */
  protected void use(TestSeed seed, R resource) throws Exception {}

  /**
   * Returns the manifests whose roles the controller runs under, as for {@link
   * TestSeed#restrictTo}. By default there are none, and it runs as an administrator.
   */
  protected Optional<String> rbac() throws Exception {
    return Optional.empty();
  }

  /**
   * Returns the spec for a second shoot, which exists next to the first. By default it is {@link
   * #spec}.
   */
  protected String bystanderSpec() {
    return spec();
  }

  @Test
  final void reconcilingAgainChangesNothing(TestSeed seed) throws Exception {
    R resource = created(seed);
    Set<String> cloud = cloudResources(seed.namespace());
    Map<String, String> results = NodeResults.of(seed.api, resource);

    seed.requestOperation(resource, Annotations.OPERATION_RECONCILE);
    R again = seed.awaitSucceeded(resource, OperationType.RECONCILE);

    assertEquals(cloud, cloudResources(seed.namespace()), "a second reconcile changed the cloud");
    assertEquals(
        resource.providerStatus(JsonNode.class),
        again.providerStatus(JsonNode.class),
        "a second reconcile changed the provider status");
    assertEquals(
        results, NodeResults.of(seed.api, again), "a second reconcile changed what nodes get");
  }

  @Test
  final void aRepeatedCreateMakesNothingTwice(TestSeed seed) throws Exception {
    begin(seed);
    AtomicReference<Set<String>> afterFirstCall = new AtomicReference<>();
    repeating(
        seed,
        () -> afterFirstCall.set(cloudResources(seed.namespace())),
        () -> seed.awaitSucceeded(seed.create(kind(), spec()), OperationType.CREATE));

    assertEquals(
        afterFirstCall.get(),
        cloudResources(seed.namespace()),
        "a repeated create changed the cloud");
  }

  @Test
  final void deleteRemovesEverythingAndCanBeRepeated(TestSeed seed) throws Exception {
    R resource = created(seed);

    repeating(seed, () -> {}, () -> seed.deleteAndAwaitGone(resource));

    assertEquals(Set.of(), cloudResources(seed.namespace()), "delete left resources in the cloud");
  }

  @Test
  final void deleteSucceedsIfNothingWasEverCreated(TestSeed seed) throws Exception {
    begin(seed);
    R resource = seed.create(kind(), spec(), Annotations.OPERATION_WAIT_FOR_STATE);
    seed.patch(resource, "metadata: {finalizers: [%s]}".formatted(described().finalizer()));
    seed.delete(resource);

    repeating(
        seed,
        () -> {},
        () -> {
          seed.requestOperation(resource, Annotations.OPERATION_RECONCILE);
          seed.awaitGone(resource);
        });
  }

  @Test
  final void forceDeleteSucceedsAndCanBeRepeated(TestSeed seed) throws Exception {
    boolean byItself = described().is(Trait.FORCED_BY_ITSELF);
    assumeTrue(
        byItself || described().is(Trait.FORCED_BY_SHOOT), "this kind is never deleted by force");
    R resource = created(seed);
    seed.stop(); // So that the controller cannot see the deletion before the confirmation.
    String confirmation =
        "metadata: {annotations: {%s: 'true'}}".formatted(Annotations.CONFIRM_FORCE_DELETION);
    if (byItself) {
      seed.patch(resource, confirmation);
    } else {
      seed.updateShoot(confirmation);
    }
    seed.start(controller());

    repeating(seed, () -> {}, () -> seed.deleteAndAwaitGone(resource));
  }

  @Test
  final void anotherSeedTakesOverTheSameResourcesFromTheSavedState(TestSeed seed) throws Exception {
    assumeTrue(
        described().is(Trait.MIGRATES), "this kind takes no part in a control plane migration");
    R resource = created(seed);
    Set<String> cloud = cloudResources(seed.namespace());
    Map<String, String> results = NodeResults.of(seed.api, resource);

    AtomicReference<Handover<R>> handover = new AtomicReference<>();
    repeating(seed, () -> {}, () -> handover.set(seed.migrate(resource)));
    assertEquals(
        lasting(cloud), lasting(cloudResources(seed.namespace())), "migrate changed the cloud");

    seed.stop();
    seed.start(controller());
    repeating(
        seed,
        () -> {},
        () ->
            seed.awaitSucceeded(
                seed.restore(requireNonNull(handover.get())), OperationType.RESTORE));
    R restored = seed.get(resource);
    Set<String> after = cloudResources(seed.namespace());
    assertEquals(lasting(cloud), lasting(after), "restore did not take over the same resources");
    assertEquals(
        cloud.size(),
        after.size(),
        "restore did not deploy the same again"
            + Inventory.explain(new Inventory(after), new Inventory(cloud)));
    assertEquals(
        resource.providerStatus(JsonNode.class),
        restored.providerStatus(JsonNode.class),
        "restore did not rebuild the provider status");
    assertEquals(results, NodeResults.of(seed.api, restored), "restore changed what nodes get");

    seed.deleteAndAwaitGone(restored);
    assertEquals(
        Set.of(), cloudResources(seed.namespace()), "delete left restored resources in the cloud");
  }

  @Test
  final void twoShootsLeaveEachOtherAlone(TestSeed seed) throws Exception {
    R resource = created(seed);
    TestSeed bystander = seed.neighbour();
    if (!cloudResources(bystander.namespace()).isEmpty()) {
      seed.deleteAndAwaitGone(resource);
      Assumptions.abort("cloudResources ignores its namespace, so two shoots cannot be told apart");
    }
    Set<String> own = cloudResources(seed.namespace());
    equipShoot(bystander);
    R other = bystander.create(kind(), bystanderSpec());
    seed.awaitSucceeded(other, OperationType.CREATE); // The first seed sees the controller.
    use(bystander, other);
    Set<String> theirs = cloudResources(bystander.namespace());
    assertEquals(own, cloudResources(seed.namespace()), "create changed another shoot's cloud");

    seed.requestOperation(resource, Annotations.OPERATION_RECONCILE);
    seed.awaitSucceeded(resource, OperationType.RECONCILE);
    assertEquals(
        theirs, cloudResources(bystander.namespace()), "reconcile changed another shoot's cloud");
    R current = resource;
    if (described().is(Trait.MIGRATES)) {
      current = seed.awaitSucceeded(seed.restore(seed.migrate(resource)), OperationType.RESTORE);
      assertEquals(
          theirs,
          cloudResources(bystander.namespace()),
          "a migration changed another shoot's cloud");
    }
    seed.deleteAndAwaitGone(current);
    assertEquals(
        theirs, cloudResources(bystander.namespace()), "delete changed another shoot's cloud");
    bystander.deleteAndAwaitGone(other);
  }

  /**
   * Takes the provider through each operation again and again, with crashes, lost answers, errors
   * and stale views; see {@link FaultSweep}. It always stops the controller before and after each
   * {@code saveState}. To use it, add {@code @Test void survivesFaults() { sweepFaults(); }}.
   */
  protected final void sweepFaults() {
    stories().keySet().forEach(this::sweepFaults);
  }

  /**
   * Sweeps one story: {@code create}, {@code reconcile}, {@code delete}, {@code migrate}, {@code
   * restore}, or one that a subclass names.
   */
  protected final void sweepFaults(String story) {
    Map<String, FaultSweep.Story> all = stories();
    checkArgument(all.containsKey(story), "%s is none of the stories %s", story, all.keySet());
    FaultSweep.of(HasMetadata.getKind(kind()) + " " + story, requireNonNull(all.get(story)))
        .alwaysStoppingAround(request -> request.body().startsWith("{\"status\":{\"state\":"))
        .run();
  }

  Map<String, FaultSweep.Story> stories() {
    return new LifecycleStories<>(this).all();
  }

  /** Adds invariants to a run of the sweep. */
  void guard(FaultRun run) {}

  /** Makes a shoot ready for the controller. */
  void equipShoot(TestSeed seed) throws Exception {
    rbac().ifPresent(seed::restrictTo);
    prepare(seed);
  }

  /** Whether a cloud resource must stay as it is during a control plane migration. */
  boolean outlastsMigration(String cloudResource) {
    return true;
  }

  private Set<String> lasting(Set<String> cloud) {
    return Sets.filter(cloud, this::outlastsMigration);
  }

  /** The description of the kind, as the controller has it. */
  final ExtensionKind<?> described() {
    checkState(
        controller() instanceof ExtensionKind.Served,
        "controller() must come from the builder of an extension kind");
    return ((ExtensionKind.Served) controller()).kind();
  }

  private void begin(TestSeed seed) throws Exception {
    equipShoot(seed);
    seed.start(controller());
  }

  private R created(TestSeed seed) throws Exception {
    begin(seed);
    R resource = seed.awaitSucceeded(seed.create(kind(), spec()), OperationType.CREATE);
    use(seed, resource);
    assertTrue(
        resource instanceof OperatingSystemConfig || !cloudResources(seed.namespace()).isEmpty(),
        "reconcile created nothing in the cloud; override cloudResources(), or use() if others fill"
            + " it");
    return resource;
  }

  /**
   * Runs an operation and loses the first report of its success, so that the actuator is called
   * again.
   */
  private static void repeating(TestSeed seed, Executable betweenCalls, Runnable operation) {
    AtomicBoolean lost = new AtomicBoolean();
    Predicate<ApiRequest> reportsSuccess =
        request -> request.path().endsWith("/status") && request.body().contains("\"Succeeded\"");
    seed.faults()
        .beforeNext(
            reportsSuccess,
            () -> {
              assertDoesNotThrow(betweenCalls);
              lost.set(true);
            });
    seed.faults().injectAt(1, Fault.FORBIDDEN, reportsSuccess);
    operation.run();
    assertTrue(lost.get(), "the operation never reported its success");
  }
}
