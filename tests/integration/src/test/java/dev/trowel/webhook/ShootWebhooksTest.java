package dev.trowel.webhook;

import static dev.trowel.webhook.Deployed.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.components.Components;
import dev.trowel.components.managed.ManagedResource;
import dev.trowel.components.managed.ManagedResources;
import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.OperationType;
import dev.trowel.kinds.Extension;
import dev.trowel.kinds.ExtensionController;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@WithSeed
class ShootWebhooksTest {
  private TestSeed seed;
  private Deployed it;
  private ShootWebhooks handle;
  private WebhookSettings settings;

  private record Registering(ShootWebhooks webhooks) implements Actuator<Extension> {
    @Override
    public void reconcile(Extension extension, Context context) throws InterruptedException {
      webhooks.reconcile(context);
    }

    @Override
    public void delete(Extension extension, Context context) throws InterruptedException {
      webhooks.delete(context);
    }
  }

  @BeforeEach
  void deploy(TestSeed given) {
    seed = given;
    it = new Deployed(seed);
    handle = it.inShoots();
    settings = it.settings.withUrl("127.0.0.1:1").withInterval(Duration.ofMillis(100));
  }

  @Test
  void aReconcileWaitsForTheServerAndThenUntilTheWebhooksAreInForce() {
    seed.resourceManager().pause();
    seed.start(controller(new Registering(handle)));
    Extension extension = create();
    seed.await(extension, "start", now -> !now.finalizers().isEmpty());
    assertThat(managed()).isEmpty();

    seed.start(WebhookServer.of(settings, handle));
    await().until(() -> managed().isPresent());
    awaitPasses();
    assertThat(seed.get(extension).lastOperation().orElseThrow().state())
        .isEqualTo(OperationState.PROCESSING);

    seed.resourceManager().resume();
    seed.awaitSucceeded(extension, OperationType.CREATE);
    assertThat(seed.resourceManager().objectsInShoot())
        .singleElement()
        .matches(configuration -> configuration.name().equals(settings.fullName() + "-shoot"));
    assertThat(managed().orElseThrow().secretNames())
        .singleElement()
        .asString()
        .matches("extension-controlplane-shoot-webhooks-[0-9a-f]{8}");

    seed.deleteAndAwaitGone(extension);
    assertThat(managed()).isEmpty();
  }

  @Test
  void aPassNeverBringsBackTheManagedResourceOfAShootInDeletion() {
    Extension extension = registered(new Registering(handle));
    seed.deleteAndAwaitGone(extension);

    it.advance(Deployed.UNTIL_RENEWAL);

    await().until(() -> it.serverCertificates().size() == 1 && it.secrets().size() == 4);
    awaitPasses();
    assertThat(managed()).isEmpty();
  }

  @Test
  @Tag("slow")
  void aNewCaSignsOnlyOnceTheShootsHaveIt() {
    Extension extension = registered(Components.<Extension>named("acme").with(handle.component()));
    X509Certificate old = it.serverCertificates().get(0);
    seed.faults()
        .inject(
            Fault.FORBIDDEN,
            request -> request.isWrite() && request.path().contains("/managedresources/"));

    it.advance(Deployed.UNTIL_RENEWAL);
    awaitPasses();
    assertThat(it.serverCertificates()).containsExactly(old);

    seed.faults().heal();
    await().until(() -> !it.serverCertificates().contains(old));
    seed.resourceManager().sync();
    List<X509Certificate> trusted =
        Deployed.trustedBy(seed.resourceManager().objectsInShoot().get(0));
    assertThat(Deployed.signs(trusted.get(0), it.serverCertificates().get(0))).isTrue();

    long generation = managed().orElseThrow().generation();
    seed.requestOperation(extension, "reconcile");
    seed.awaitSucceeded(extension, OperationType.RECONCILE);
    assertThat(managed().orElseThrow().generation()).isEqualTo(generation);
  }

  @Test
  void aBrokenShootHoldsBackNeitherTheOthersNorTheSeedUntilTheOldCaExpires() {
    handle = ShootWebhooks.of(seed.shootName(), "", it.mutator("shoot"));
    List<String> namespaces =
        Stream.of(seed, seed.anotherShoot()).map(Gardenlet::namespace).sorted().toList();
    seed.faults()
        .inject(
            Fault.FORBIDDEN,
            request -> request.path().contains(namespaces.get(0) + "/managedresources"));
    seed.start(WebhookServer.of(settings, handle));
    X509Certificate old = it.serverCertificates().get(0);

    it.advance(Deployed.CA_LIFE.minusHours(12));

    await().until(() -> it.serverCertificates().stream().anyMatch(server -> !server.equals(old)));
    assertThat(seed.requests())
        .anyMatch(request -> request.path().contains(namespaces.get(1) + "/managedresources"));
  }

  @Test
  void theRuntimeInstanceLeavesShootsAlone() {
    Extension extension = registered(new Registering(handle));
    seed.stop();
    int before = seed.requests().size();

    seed.start(
        WebhookServer.of(settings.withRuntimeInstance(true), handle),
        controller(new Registering(handle)));
    seed.requestOperation(extension, "reconcile");
    seed.awaitSucceeded(extension, OperationType.RECONCILE);
    seed.deleteAndAwaitGone(extension);

    assertThat(managed()).isPresent();
    assertThat(seed.requests().stream().skip(before))
        .noneMatch(request -> request.path().contains("managedresources"));
  }

  @Test
  void aHibernatedShootIsNotWaitedFor() {
    seed.resourceManager().pause();
    seed.hibernate();

    registered(new Registering(handle));

    assertThat(managed().orElseThrow().reasonUnhealthy()).isPresent();
  }

  @Test
  void aSelfHostedShootGetsNone() {
    seed.updateShoot("spec: {provider: {workers: [{name: control, controlPlane: {}}]}}");

    registered(new Registering(handle));

    assertThat(managed()).isEmpty();
  }

  @Test
  void withAllDisabledAReconcileGoesOn() {
    settings = settings.withDisabled(List.of("shoot"));

    registered(new Registering(handle));

    assertThat(managed()).isEmpty();
  }

  private Extension registered(Actuator<Extension> actuator) {
    var unused = seed.resourceManager();
    seed.start(WebhookServer.of(settings, handle), controller(actuator));
    return seed.awaitSucceeded(create(), OperationType.CREATE);
  }

  private Extension create() {
    return seed.create(Extension.class, "type: " + seed.shootName());
  }

  private Controller controller(Actuator<Extension> actuator) {
    return ExtensionController.builder(seed.shootName(), actuator).build();
  }

  private void awaitPasses() {
    long before = seed.requests().stream().filter(ShootWebhooksTest::listsShoots).count();
    await()
        .until(
            () ->
                seed.requests().stream().filter(ShootWebhooksTest::listsShoots).count()
                    > before + 3);
  }

  private static boolean listsShoots(ApiRequest request) {
    return request.path().startsWith("/api/v1/namespaces?")
        && request.path().contains("labelSelector");
  }

  private Optional<ManagedResource> managed() {
    return ManagedResources.in(it.api, seed.namespace()).find(handle.managedResourceName());
  }
}
