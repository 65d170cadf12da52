package dev.trowel.components;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.components.secrets.CaSpec;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.kinds.Extension;
import dev.trowel.kinds.Network;
import dev.trowel.testkit.FakeContext;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.ResourceManager.Health;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * What a declaration drops is removed, what it moves stays, and what is another's is left alone.
 */
@WithSeed
class LeftoversTest extends DeclarationStories {
  private static final String ASLEEP = "spec: {shoot: {spec: {hibernation: {enabled: true}}}}";
  private static final Components<Extension> EMPTY = named("acme");
  private static final Components<Extension> FULL =
      EMPTY
          .shootAccess("acme")
          .serverCertificate("acme")
          .inSeed(configMaps("a"))
          .inShoot(configMaps("b"))
          .with(inShoot("extra", "c"));

  @Test
  void aReconcileOrDeletionRemovesAllThatIsNoLongerDeclared() throws Exception {
    for (FakeContext.Call<Extension> next :
        List.<FakeContext.Call<Extension>>of(EMPTY::reconcile, EMPTY::delete)) {
      call().run(FULL::reconcile);

      call().run(next);

      assertNothingIsLeft();
    }
  }

  @Test
  void aMigrationRemovesWhatIsDroppedAndKeepsWhatHasMoved() throws Exception {
    call().run(FULL.with(inShoot("old", "moved", "dropped"))::reconcile);
    String uid = deployed().get("moved");

    call().run(EMPTY.with(inShoot("new", "moved"))::migrate);

    assertThat(managedResources()).isEmpty();
    assertThat(accessSecrets()).isEmpty();
    assertThat(deployed()).isEqualTo(Map.of("moved", uid));
  }

  @Test
  void anObjectSurvivesTheRenameOfItsManagedResource() throws Exception {
    call().run(EMPTY.with(inSeed("s1", "a", "x")).with(inShoot("t1", "b", "y"))::reconcile);
    Map<String, String> before = deployed();

    call().run(EMPTY.with(inSeed("s2", "a")).with(inShoot("t2", "b"))::reconcile);

    assertThat(managedResources()).containsExactly("s2", "t2");
    assertThat(deployed()).isEqualTo(Map.of("a", before.get("a"), "b", before.get("b")));
  }

  @Test
  void objectsSurviveASwapBetweenTwoManagedResources() throws Exception {
    call().run(EMPTY.with(inShoot("one", "a")).with(inShoot("two", "b"))::reconcile);
    Map<String, String> before = deployed();
    Components<Extension> swapped = EMPTY.with(inShoot("one", "b")).with(inShoot("two", "a"));

    call().run(swapped::reconcile);
    assertThat(deployed()).isEqualTo(before);

    call().run(swapped::delete);
    assertNothingIsLeft();
  }

  @Test
  void aRenameInHibernationIsFinishedAfterTheWakeUp() throws Exception {
    call().run(EMPTY.with(inShoot("old", "a", "dropped"))::reconcile);
    String uid = deployed().get("a");
    Components<Extension> renamed = EMPTY.with(inShoot("new", "a"));
    seed.resourceManager().pause();

    call("acme", ASLEEP).run(renamed::reconcile);
    call("acme", ASLEEP).run(renamed::reconcile);
    seed.resourceManager().resume();
    call().run(renamed::reconcile);

    assertThat(managedResources()).containsExactly("new");
    assertThat(deployed()).isEqualTo(Map.of("a", uid));
  }

  @Test
  void anotherExtensionsAccessSecretCaOrManagedResourceIsNeitherAdoptedNorDeleted()
      throws Exception {
    Components<Extension> first =
        named("a").shootAccess("metrics").ca(CaSpec.named("ca")).with(inSeed("shared", "a"));
    call("a", "{}").run(first::reconcile);
    List<String> certificates = certificates();
    Map<String, Components<Extension>> clashes =
        Map.of(
            "shoot-access-metrics", named("b").shootAccess("metrics"),
            "/ca-", named("b").ca(CaSpec.named("ca")),
            "identity extension-a", named("b").identity("extension-a").ca(CaSpec.named("other")),
            "/shared", named("b").with(inSeed("shared", "b")));

    for (Map.Entry<String, Components<Extension>> clash : clashes.entrySet()) {
      assertThatThrownBy(() -> call("b", "{}").run(clash.getValue()::reconcile))
          .hasMessageContainingAll(clash.getKey(), "extension-a");
      call("b", "{}").run(clash.getValue()::delete);
    }

    assertThat(accessSecrets()).containsExactly("shoot-access-metrics");
    assertThat(secrets("manager-identity=extension-a")).isEqualTo(certificates);
    assertThat(deployed()).containsOnlyKeys("a");
  }

  @Test
  void declarationsForOtherObjectsOrUnderOtherNamesAreLeftAlone() throws Exception {
    call().run(FULL::reconcile);
    Map<String, String> before = deployed();

    call().run(named("sibling")::reconcile);
    call("second", "{}").run(EMPTY::reconcile);
    call("second", "{}").run(EMPTY::delete);

    assertThat(deployed()).isEqualTo(before);
    assertThat(accessSecrets()).hasSize(1);
    assertThat(certificates()).hasSize(3);
  }

  @Test
  void whatWasStoredWithoutOwnerLabelsIsAdoptedInPlace() throws Exception {
    store("components-unlabelled-1.json");
    Map<String, String> before = deployed();
    List<String> certificates = certificates();

    Clock clock = Clock.fixed(Instant.parse("2026-01-02T00:00:00Z"), ZoneOffset.UTC);
    call().run(FULL.secretsManager(manager -> manager.clock(clock))::reconcile);
    assertThat(deployed()).containsAllEntriesOf(before);
    assertThat(certificates()).filteredOn(name -> name.startsWith("ca-")).isSubsetOf(certificates);

    call().run(EMPTY::reconcile);
    assertNothingIsLeft();
  }

  @Test
  void whatWasStoredWithoutOwnerLabelsIsRecognisedByTheDefaultNamesOfAnExtension()
      throws Exception {
    store("components-unlabelled-1.json");

    FakeContext.of(Network.class, "type: acme")
        .patch("metadata: {namespace: %s}".formatted(seed.namespace()))
        .withCluster("{}")
        .withSeedClient(seed.client())
        .run(Components.<Network>named("acme")::reconcile);
    assertThat(managedResources()).hasSize(3);
    assertThat(certificates()).hasSize(3);

    call().run(EMPTY::reconcile);
    assertThat(managedResources()).containsExactly("extra");
    assertThat(certificates()).isEmpty();
    assertThat(accessSecrets()).as("nothing says whose it is").hasSize(1);
  }

  @Test
  void whatWasStoredWithoutOwnerLabelsIsRemovedByItsFormerNames() throws Exception {
    store("components-unlabelled-1.json");

    call().run(EMPTY.formerManagedResources("extra").formerShootAccess("acme")::reconcile);

    assertNothingIsLeft();
  }

  @Test
  void theStoredOwnerLabelsAreStillRead() throws Exception {
    store("components-1.json");

    call().run(EMPTY.formerManagedResources("by-hand")::reconcile);

    assertThat(managedResources()).containsExactly("by-hand");
    assertThat(accessSecrets()).isEmpty();
    assertThat(certificates()).isEmpty();
  }

  @Test
  void aRenamedDeclarationKeepsItsObjectsItsTokenAndItsCa() throws Exception {
    CaSpec ca = CaSpec.named("ca");
    call().run(named("old").shootAccess("a").ca(ca).inShoot(configMaps("b"))::reconcile);
    Map<String, String> before = deployed();
    List<String> certificates = certificates();

    call()
        .run(
            EMPTY.formerlyNamed("old").shootAccess("a").ca(ca).inShoot(configMaps("b"))::reconcile);

    assertThat(managedResources()).containsExactly("extension-acme-shoot");
    assertThat(deployed()).isEqualTo(before);
    assertThat(secrets("manager-identity=extension-acme")).isEqualTo(certificates);
    assertThat(secrets("trowel.dev/declared-by=extension-acme")).contains("shoot-access-a");
  }

  @Test
  void withoutTheRightToListItDeploysAndDeletesWhatIsDeclaredAndWarns() throws Exception {
    seed.faults().inject(Fault.FORBIDDEN, request -> request.path().contains("declared-for"));
    Components<Extension> declared = EMPTY.shootAccess("acme").inSeed(configMaps("a"));
    try (KubernetesClient limited = seed.faults().newClient(LocalApiServer.shared())) {
      FakeContext<Extension> call = call().withSeedClient(limited);

      call.run(declared::reconcile);
      assertThat(deployed()).containsOnlyKeys("a");
      call.run(declared::delete);

      assertThat(call.events()).anyMatch(event -> event.contains("no longer declared"));
    }
    assertNothingIsLeft();
  }

  @Test
  @Tag("slow")
  void droppedCertificatesWaitForALaterReconcileWhileUnawaitedPodsRoll() throws Exception {
    Components<Extension> plain = EMPTY.with(inSeed("plane", "a").withReadinessWait(Duration.ZERO));
    call().run(plain.serverCertificate("acme")::reconcile);
    seed.resourceManager().setHealth("ConfigMap", "a", Health.PROGRESSING);

    call().run(plain::reconcile);
    assertThat(certificates()).hasSize(3);

    seed.resourceManager().setHealth("ConfigMap", "a", Health.HEALTHY);
    call().run(plain::reconcile);
    assertThat(certificates()).isEmpty();
  }

  private void assertNothingIsLeft() {
    assertThat(managedResources()).isEmpty();
    assertThat(deployed()).isEmpty();
    assertThat(accessSecrets()).isEmpty();
    assertThat(certificates()).isEmpty();
  }

  /** Creates the objects of a stored sample in this test's namespace. */
  private void store(String sample) throws IOException {
    try (InputStream input = getClass().getResourceAsStream("/stored/" + sample)) {
      String text =
          new String(input.readAllBytes(), StandardCharsets.UTF_8)
              .replace("shoot--sample", seed.namespace());
      for (JsonNode object : Json.read(text, JsonNode.class)) {
        ObjectNode placed = (ObjectNode) object;
        placed.withObjectProperty("metadata").put("namespace", seed.namespace());
        admin.create(AnyObject.of(placed));
      }
    }
  }
}
