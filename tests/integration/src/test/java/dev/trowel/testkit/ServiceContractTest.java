package dev.trowel.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.SecretData;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.testkit.internal.Crds;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The contract passes for a sound service extension under its roles, and finds the usual flaws. */
@Tag("slow")
class ServiceContractTest extends ServiceContract<Widget> {
  enum Flaw {
    NONE,
    DROPS_SHOOT_OBJECTS,
    LEAVES_SHOOT_RESOURCE,
    LEAVES_ACCESS_SECRET
  }

  private Flaw flaw = Flaw.NONE;
  private Set<Lifecycle> lifecycle = Set.of();

  @Test
  void survivesFaults() {
    sweepFaults();
  }

  @Test
  void aMoveCarriesOnlyPersistentSecrets(TestSeed seed) throws Exception {
    equipShoot(seed);
    seed.start(controller());
    Widget widget = seed.awaitSucceeded(seed.create(kind(), spec()), OperationType.CREATE);
    Deployer deployer = new Deployer(seed.api, seed.namespace());
    deployer.patch(
        Kinds.SECRETS, "ca", "{metadata: {labels: {persist: 'true'}}, data: {key: YQ==}}");
    deployer.patch(Kinds.SECRETS, "leaf", "metadata: {labels: {managed-by: secrets-manager}}");
    seed.hibernate();

    Handover<Widget> handover = seed.migrate(widget);
    assertThat(deployer.find(Kinds.SECRETS, "ca")).isEmpty();
    seed.stop();
    seed.restore(handover);

    assertThat(SecretData.of(deployer.find(Kinds.SECRETS, "ca").orElseThrow()).text("key"))
        .isEqualTo("a");
    assertThat(deployer.find(Kinds.SECRETS, "leaf")).isEmpty();
    assertThat(seed.resourceManager().objectsInSeed()).isEmpty();
    assertThat(seed.resourceManager().objectsInShoot()).hasSize(2);
  }

  @Test
  void findsAMigrationThatEmptiesTheShoot(TestSeed seed) {
    flaw = Flaw.DROPS_SHOOT_OBJECTS;
    assertThatThrownBy(() -> anotherSeedTakesOverTheSameResourcesFromTheSavedState(seed))
        .hasMessageContainingAll("migrate changed the cloud", "ClusterRole reader");
  }

  @Test
  void findsAManagedResourceThatBlocksTheMigration(TestSeed seed) {
    flaw = Flaw.LEAVES_SHOOT_RESOURCE;
    seed.setTimeout(Duration.ofSeconds(4));
    assertThatThrownBy(() -> anotherSeedTakesOverTheSameResourcesFromTheSavedState(seed))
        .hasMessageContainingAll("blocks the migration", "/in-shoot");
  }

  @Test
  void findsAnAccessSecretThatIsLeft(TestSeed seed) {
    flaw = Flaw.LEAVES_ACCESS_SECRET;
    assertThatThrownBy(() -> deleteRemovesEverythingAndCanBeRepeated(seed))
        .hasMessageContainingAll("delete left resources", "shoot-access-reader");
  }

  @Test
  void findsAShootObjectThatBlocksALateRemoval(TestSeed seed) {
    lifecycle = Set.of(Lifecycle.REMOVE_AFTER_KUBE_API_SERVER);
    assertThatThrownBy(() -> checkLifecycle(seed))
        .hasMessageContainingAll("before it stops the API server", "/in-shoot");
  }

  @Test
  void findsAWaitForAShootThatHasNoApiServerYet(TestSeed seed) {
    lifecycle = Set.of(Lifecycle.RECONCILE_BEFORE_KUBE_API_SERVER);
    seed.setTimeout(Duration.ofSeconds(4));
    assertThatThrownBy(() -> checkLifecycle(seed)).hasMessageContaining("Processing");
  }

  @Override
  protected Set<Lifecycle> lifecycle() {
    return lifecycle;
  }

  @Override
  protected Class<Widget> kind() {
    return Widget.class;
  }

  @Override
  protected String spec() {
    return "type: test";
  }

  @Override
  protected Optional<String> rbac() {
    return Optional.of(
        TestSeedTest.ROLE
            + """
            - {apiGroups: [""], resources: [secrets], verbs: [get, create, patch, delete]}
            - {apiGroups: [resources.gardener.cloud], resources: [managedresources], verbs: [get, create, patch, delete]}
            """);
  }

  @Override
  protected Controller controller() {
    return Widget.controller(
        new Actuator<>() {
          @Override
          public void reconcile(Widget widget, Context context) throws InterruptedException {
            Deployer deployer = new Deployer(context.seed(), widget.namespace());
            deployer.patch(Kinds.SECRETS, "shoot-access-reader", Deployer.ACCESS);
            deployer.deploy("in-shoot", "", Deployer.READER);
            deployer.deploy("in-seed", "class: seed", deployer.configMap("policy", ""));
            await(
                deployer,
                "in-shoot",
                it -> it.orElseThrow().json().at("/status/resources").size() == 2);
          }

          @Override
          public void delete(Widget widget, Context context) throws InterruptedException {
            Deployer deployer = new Deployer(context.seed(), widget.namespace());
            for (String name : List.of("in-shoot", "in-seed")) {
              deployer.delete(Crds.MANAGED_RESOURCES, name);
              await(deployer, name, Optional::isEmpty);
            }
            if (flaw != Flaw.LEAVES_ACCESS_SECRET) {
              deployer.delete(Kinds.SECRETS, "shoot-access-reader");
            }
          }

          @Override
          public void migrate(Widget widget, Context context) throws InterruptedException {
            Deployer deployer = new Deployer(context.seed(), widget.namespace());
            if (flaw != Flaw.DROPS_SHOOT_OBJECTS) {
              deployer.refer("in-shoot", "keepObjects: true");
            }
            if (flaw != Flaw.LEAVES_SHOOT_RESOURCE) {
              delete(widget, context);
            }
          }
        });
  }

  private static void await(Deployer deployer, String name, Predicate<Optional<AnyObject>> goal)
      throws InterruptedException {
    deployer
        .api()
        .await(
            Crds.MANAGED_RESOURCES,
            new ObjectKey(deployer.namespace(), name),
            Duration.ofSeconds(20),
            now -> goal.test(now) ? Optional.empty() : Optional.of("is not there yet"));
  }
}
