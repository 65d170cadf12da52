package dev.trowel.testkit;

import static java.util.stream.Collectors.toCollection;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.testkit.internal.Crds;
import dev.trowel.testkit.internal.StandInKinds;
import dev.trowel.testkit.internal.resources.Marks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * The {@link ActuatorContract} for an extension that deploys through ManagedResources. Each test
 * and each run of the sweep has a {@link ResourceManager} and a {@link TestShoot}.
 *
 * <p>The "cloud" is what the resource manager has applied, with the ManagedResources, access
 * Secrets and generated Secrets in the shoot's namespace. Only the part in the shoot must outlast a
 * migration.
 */
public abstract class ServiceContract<R extends ExtensionResource<?, ?>>
    extends ActuatorContract<R> {
  private static final String IN_SEED = "in the seed: ";

  /** A departure from the default {@code lifecycle} in an extension's registration. */
  public enum Lifecycle {
    /** {@code reconcile: BeforeKubeAPIServer}. A new shoot has no resource manager by then. */
    RECONCILE_BEFORE_KUBE_API_SERVER,
    /**
     * {@code delete} or {@code migrate: AfterKubeAPIServer}. The gardenlet does not get that far
     * while the extension has a ManagedResource for the shoot.
     */
    REMOVE_AFTER_KUBE_API_SERVER
  }

  private final Map<String, TestSeed> seeds = new ConcurrentHashMap<>();

  /** For subclasses. */
  protected ServiceContract() {}

  /**
   * Returns how the extension's registration departs from the default lifecycle. By default it does
   * not.
   */
  protected Set<Lifecycle> lifecycle() {
    return Set.of();
  }

  /** The other tests cover the default lifecycle. */
  @TestFactory
  final Stream<DynamicTest> withAnotherLifecycle(TestSeed seed) {
    return lifecycle().isEmpty()
        ? Stream.empty()
        : Stream.of(dynamicTest("it fits " + lifecycle(), () -> checkLifecycle(seed)));
  }

  final void checkLifecycle(TestSeed seed) throws Exception {
    equipShoot(seed);
    if (lifecycle().contains(Lifecycle.RECONCILE_BEFORE_KUBE_API_SERVER)) {
      seed.resourceManager().withholdShoot();
    }
    seed.start(controller());

    seed.awaitSucceeded(seed.create(kind(), spec()), OperationType.CREATE);

    if (lifecycle().contains(Lifecycle.REMOVE_AFTER_KUBE_API_SERVER)) {
      assertEquals(
          List.of(),
          StandInKinds.list(seed.api, Crds.MANAGED_RESOURCES, seed.namespace()).stream()
              .filter(resource -> Marks.classOf(resource).isEmpty())
              .toList(),
          "the gardenlet waits for these to go before it stops the API server");
    }
  }

  /**
   * What is deployed, except objects that are left to the garbage collector or marked to be kept.
   * Override it to add more.
   */
  @Override
  protected Set<String> cloudResources(String namespace) throws Exception {
    TestSeed seed = seeds.get(namespace);
    if (seed == null) {
      return Set.of();
    }
    List<AnyObject> inSeed = new ArrayList<>(seed.resourceManager().objectsInSeed());
    inSeed.addAll(StandInKinds.list(seed.api, Crds.MANAGED_RESOURCES, namespace));
    StandInKinds.list(seed.api, Kinds.SECRETS, namespace).stream()
        .filter(Marks::isGenerated)
        .forEach(inSeed::add);
    return Stream.concat(
            named(IN_SEED, inSeed),
            named("in the shoot: ", seed.resourceManager().objectsInShoot()))
        .collect(toCollection(TreeSet::new));
  }

  @Override
  final void equipShoot(TestSeed seed) throws Exception {
    seeds.put(seed.namespace(), seed);
    seed.shoot();
    seed.resourceManager();
    super.equipShoot(seed);
  }

  @Override
  final boolean outlastsMigration(String cloudResource) {
    return !cloudResource.startsWith(IN_SEED);
  }

  private static Stream<String> named(String place, List<AnyObject> objects) {
    return objects.stream()
        .filter(object -> !Marks.isCollectable(object) && !Marks.has(object, "keep-object"))
        .map(object -> place + object + " (" + object.uid() + ")");
  }
}
