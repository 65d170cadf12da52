package dev.trowel.actuators.controlplane;

import static dev.trowel.actuators.controlplane.AcmePlane.CONTROLLER;
import static dev.trowel.actuators.controlplane.ControlPlanePart.CONFIGURATION;
import static dev.trowel.actuators.controlplane.ControlPlanePart.SEED;
import static dev.trowel.actuators.controlplane.ControlPlanePart.SHOOT;
import static dev.trowel.actuators.controlplane.ControlPlanePart.SHOOT_CRDS;
import static dev.trowel.actuators.controlplane.ControlPlanePart.STORAGE_CLASSES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.components.Components;
import dev.trowel.components.checksum.Checksums;
import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.components.managed.ManagedResource;
import dev.trowel.components.managed.ManagedResources;
import dev.trowel.components.secrets.SignedCertificate;
import dev.trowel.core.SecretData;
import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.kinds.ControlPlane;
import dev.trowel.kinds.ControlPlaneController;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.CaRotation;
import dev.trowel.testkit.FakeContext;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import dev.trowel.webhook.ShootWebhooks;
import dev.trowel.webhook.WebhookServer;
import dev.trowel.webhook.Webhooks;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfigurationBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Mostly without a resource manager, so that any wait for one would fail the test. */
@WithSeed
class ControlPlaneActuatorTest {
  private static final String PREFIX = "extension-controlplane-";
  private static final String HOLD = "trowel.dev/test";
  private static final String MOVING = "status: {lastOperation: {type: Migrate}}";

  private TestSeed seed;
  private ApiClient admin;
  private int seen;

  @BeforeEach
  void connect(TestSeed given) {
    seed = given;
    admin = ApiClient.of(seed.client());
    seed.setCredentials(Map.of("user", "first"));
  }

  @Test
  void theNamesOptionsAndOrderAreThoseOfAGoProvider() throws Exception {
    created();

    assertThat(admin.list(Source.all(ManagedResource.class).in(seed.namespace())))
        .allSatisfy(
            each -> {
              assertThat(each.labels())
                  .containsOnlyKeys("trowel.dev/declared-by", "trowel.dev/declared-for");
              assertThat(each.secretNames())
                  .singleElement()
                  .asString()
                  .matches(each.name() + "-[0-9a-f]{8}");
            });
    String inShoot =
        """
        {"injectLabels": {"shoot.gardener.cloud/no-cleanup": "true"}, "keepObjects": false,
         "forceOverwriteAnnotations": %s}\
        """;
    assertThat(Stream.of(ControlPlanePart.values()).map(this::options))
        .containsExactly(
            json("{\"class\": \"seed\"}"),
            json("{\"class\": \"seed\"}"),
            json(inShoot.formatted(false)),
            json(inShoot.formatted(false)),
            json(inShoot.formatted(true)));
    assertThat(managedWrites("POST"))
        .containsExactly("configuration-seed", "seed", "shoot", "shoot-crds", "storageclasses");
    assertThat(generated())
        .map(secret -> secret.getMetadata().getLabels().get("name"))
        .containsExactly(
            "ca-provider-acme-controlplane",
            "ca-provider-acme-controlplane-bundle",
            CONTROLLER + "-server");
    Secret server =
        admin
            .get(Secret.class, key(pods().at("/spec/volumes/0/secret/secretName").asText()))
            .orElseThrow();
    assertThat(server.getData()).containsOnlyKeys("tls.crt", "tls.key");
    assertThat(SignedCertificate.read(server).chain().get(0).getSubjectAlternativeNames())
        .contains(List.of(2, CONTROLLER + "." + seed.namespace() + ".svc"));
  }

  @Test
  void aSecondReconcileWritesOnlyToTheControlPlane() {
    ControlPlane plane = created();
    newWrites();

    reconcile(plane);

    assertThat(newWrites())
        .isNotEmpty()
        .allMatch(write -> write.path().contains("/controlplanes/"));
  }

  @Test
  void podsRollWithTheRenderedConfigurationBeforeItIsStored() {
    ControlPlane plane = created();
    assertThat(checksum("configmap-cloud-provider-config")).isEqualTo(sumOf("first@net-1"));
    admin.create(
        new ConfigMapBuilder()
            .withNewMetadata()
            .withNamespace(seed.namespace())
            .withName("cloud-provider-config")
            .endMetadata()
            .addToData("value", "first@net-1")
            .build());

    seed.setCredentials(Map.of("user", "second"));
    reconcile(plane);

    assertThat(checksum("configmap-cloud-provider-config")).isEqualTo(sumOf("second@net-1"));
    assertThat(checksum("secret-cloudprovider"))
        .isEqualTo(Checksums.of(admin.get(Secret.class, key("cloudprovider")).orElseThrow()));
  }

  @Test
  void aMissingConfigMapOrInfrastructureStatusIsNamedBeforeAnyWrite() {
    ControlPlaneActuator unconfigured =
        ControlPlaneActuator.builder("provider-acme")
            .inSeed((plane, shoot) -> List.of(AcmePlane.controller(shoot)))
            .build();

    assertThatThrownBy(() -> call("type: acme").run(unconfigured::reconcile))
        .hasMessageContaining("ConfigMap " + seed.namespace() + "/cloud-provider-config");
    assertThatThrownBy(() -> call("type: acme").run(AcmePlane.builder().build()::reconcile))
        .hasMessageContaining("spec.infrastructureProviderStatus: Required value");
    assertThat(generated()).isEmpty();
    assertThat(remaining()).isEmpty();
  }

  @Test
  void aPartIsGivenOnce() {
    assertThatThrownBy(() -> AcmePlane.builder().inShoot("acme/crds.yaml"))
        .hasMessageContaining(PREFIX + "shoot has a renderer already");
  }

  @Test
  void podsMountTheGenericKubeconfigOfTheNewestRotation() {
    ControlPlane plane = created();
    String pointer = "/spec/volumes/1/projected/sources/0/secret/name";
    assertThat(pods().at(pointer).asText()).isEqualTo("generic-token-kubeconfig");
    seed.resourceManager(); // The old bundle is deleted only after the rollout.

    seed.rotateCa(CaRotation.PREPARING);
    reconcile(plane);

    assertThat(pods().at(pointer).asText()).matches("generic-token-kubeconfig-\\w+");
  }

  @Test
  @Tag("slow")
  void hibernationRepeatsUntilTheApiServerIsDownAndOnlyThenScalesDown() {
    ControlPlane plane = created();
    Deployment apiServer =
        seed.client()
            .getKubernetesSerialization()
            .unmarshal(
                getClass().getResourceAsStream("/acme/cloud-controller.yaml"), Deployment.class);
    apiServer.getMetadata().setName("kube-apiserver");
    apiServer.getMetadata().setNamespace(seed.namespace());
    apiServer.getSpec().getTemplate().getSpec().setVolumes(null);
    Deployment running = admin.create(apiServer);
    seed.setHibernation(true, false);

    reconcile(plane);
    assertThat(replicas()).isOne();

    admin.writer(running).editJson(json -> json.withObjectProperty("spec").put("replicas", 0));
    seed.await(plane, "scale down unasked", now -> replicas() == 0);
  }

  @Test
  void aHibernatedShootThatIsDeletedOrMovedKeepsItsControllers() throws Exception {
    Map<String, Integer> replicas =
        Map.of(
            "status: {}", 0, MOVING, 1, "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}", 1);
    for (Map.Entry<String, Integer> shoot : replicas.entrySet()) {
      FakeContext<ControlPlane> call =
          call(AcmePlane.SPEC.formatted("acme"))
              .withCluster(
                  "spec: {shoot: {spec: {hibernation: {enabled: true}}, %s}}"
                      .formatted(shoot.getKey()));

      call.run(AcmePlane.builder().build()::reconcile);

      assertThat(replicas()).as(shoot.getKey()).isEqualTo(shoot.getValue());
      assertThat(call.result(ControlPlane.REQUEUE)).isEmpty();
    }
  }

  @Test
  void aDeletionAwaitsTheCrdsThenTheOtherShootPartsAndNeverTheSeed() {
    ControlPlane plane = created();
    Stream.of(ControlPlanePart.values()).forEach(this::hold);
    newWrites();

    seed.delete(plane);
    seed.await(plane, "delete the CRDs", now -> isGoing(SHOOT_CRDS));
    assertThat(managedWrites("DELETE")).containsExactly("storageclasses", "shoot-crds");

    release(SHOOT_CRDS);
    seed.await(plane, "delete the shoot part", now -> isGoing(SHOOT));
    release(SHOOT);
    seed.await(plane, "wait for the storage classes", now -> watches(STORAGE_CLASSES));
    assertThat(managedWrites("DELETE")).containsExactly("shoot");
    assertThat(generated()).hasSize(3);

    release(STORAGE_CLASSES);
    seed.awaitGone(plane);
    assertThat(managedWrites("DELETE")).containsExactly("seed", "configuration-seed");
    assertThat(generated()).isEmpty();
    assertThat(admin.get(Secret.class, key("shoot-access-" + CONTROLLER))).isEmpty();
  }

  @Test
  void correctedCredentialsReachTheConfigurationWhileADeletionWaits() {
    ControlPlane plane = created();
    hold(SHOOT_CRDS);
    seed.setCredentials(Map.of("user", "corrected"));

    seed.delete(plane);

    seed.await(plane, "delete the CRDs", now -> isGoing(SHOOT_CRDS));
    assertThat(object(CONFIGURATION).at("/data/value").asText()).isEqualTo("corrected@net-1");
    release(SHOOT_CRDS);
    seed.awaitGone(plane);
  }

  @Test
  void aConfigurationThatCannotBeRenderedDoesNotBlockADeletion() throws Exception {
    created();
    FakeContext<ControlPlane> call = call("type: acme");

    call.run(AcmePlane.builder().build()::delete);

    assertThat(remaining()).isEmpty();
    assertThat(call.events())
        .singleElement()
        .asString()
        .contains("spec.infrastructureProviderStatus");
  }

  @Test
  void aForcedDeletionWaitsForNothingAndTakesAPredecessorsPartsToo() throws Exception {
    created();
    hold(SHOOT_CRDS);

    call("type: acme").run(ControlPlaneActuator.builder("provider-acme").build()::forceDelete);

    assertThat(remaining()).containsExactly(SHOOT_CRDS);
    assertThat(isGoing(SHOOT_CRDS)).isTrue();
    assertThat(generated()).isEmpty();
  }

  @Test
  void webhooksComeFirstAndAMoveOfAHibernatedShootRemovesOnlyThem() {
    ShootWebhooks webhooks = shootWebhooks();
    seed.resourceManager().pause();
    seed.start(server(webhooks), controller(AcmePlane.builder().shootWebhooks(webhooks)));
    ControlPlane plane = create();
    seed.await(plane, "wait for the webhooks", now -> watches(webhooks.managedResourceName()));
    assertThat(remaining()).isEmpty();
    assertThat(generated()).isEmpty();

    seed.resourceManager().resume();
    seed.awaitSucceeded(plane, OperationType.CREATE);
    assertThat(seed.resourceManager().objectsInShoot()).hasSize(4);

    seed.hibernate();
    seed.updateShoot(MOVING);
    seed.requestOperation(plane, "migrate");
    seed.awaitReleased(plane);
    assertThat(seed.resourceManager().objectsInShoot())
        .map(object -> object.getKind())
        .containsExactlyInAnyOrder("ConfigMap", "CustomResourceDefinition", "StorageClass");
    assertThat(remaining()).doesNotContain(SHOOT, SHOOT_CRDS, STORAGE_CLASSES);
    assertThat(generated()).hasSize(3);
  }

  @Test
  @Tag("slow")
  void aPredecessorsManagedResourcesGoButItsCustomResourceDefinitionsStay() throws Exception {
    ControlPlaneActuator bare = ControlPlaneActuator.builder("provider-acme").build();
    ManagedResources resources = ManagedResources.in(admin, seed.namespace());
    Map<String, FakeContext.Call<ControlPlane>> operations = new LinkedHashMap<>();
    operations.put("reconcile", bare::reconcile);
    operations.put("migrate", bare::migrate);
    operations.put("delete", bare::delete);
    for (Map.Entry<String, FakeContext.Call<ControlPlane>> operation : operations.entrySet()) {
      resources.apply(
          ManagedObjects.named(PREFIX + "shoot-webhooks")
              .with(
                  new MutatingWebhookConfigurationBuilder()
                      .withNewMetadata()
                      .withName("predecessor")
                      .endMetadata()
                      .build()));
      resources.apply(ManagedObjects.named(PREFIX + "shoot-crds").withYaml("acme/crds.yaml"));
      assertThat(seed.resourceManager().objectsInShoot()).hasSize(2);

      call("type: acme").run(operation.getValue());

      assertThat(admin.list(Source.all(ManagedResource.class).in(seed.namespace())))
          .as(operation.getKey())
          .isEmpty();
      assertThat(seed.resourceManager().objectsInShoot())
          .as(operation.getKey())
          .hasSize(operation.getKey().equals("delete") ? 0 : 1)
          .allMatch(object -> object.getKind().equals("CustomResourceDefinition"));
    }
  }

  @Test
  void aWebhookComponentIsInForceFirstAndLeavesInAMigration() {
    ShootWebhooks webhooks = shootWebhooks();
    Components<ControlPlane> components =
        Components.<ControlPlane>named("acme")
            .inShoot("acme/storage-classes.yaml")
            .with(webhooks.component());
    seed.resourceManager().pause();
    seed.start(
        server(webhooks), ControlPlaneController.builder(seed.shootName(), components).build());
    ControlPlane plane = create();
    seed.await(plane, "wait", now -> watches(webhooks.managedResourceName()) || watches("acme"));
    assertThat(admin.list(Source.all(ManagedResource.class).in(seed.namespace())))
        .map(ManagedResource::name)
        .containsExactly(webhooks.managedResourceName());

    seed.resourceManager().resume();
    seed.awaitSucceeded(plane, OperationType.CREATE);
    seed.requestOperation(plane, "migrate");
    seed.awaitReleased(plane);

    assertThat(seed.resourceManager().objectsInShoot())
        .map(object -> object.getKind())
        .containsExactly("StorageClass");
  }

  private ShootWebhooks shootWebhooks() {
    seed.labelNamespace(Map.of("shoot.gardener.cloud/provider", seed.shootName()));
    return ShootWebhooks.ofProvider(
        seed.shootName(),
        Webhooks.mutating("shoot", ConfigMap.class, (map, old) -> {})
            .withObjectLabels(Map.of("matches", "nothing")));
  }

  private Controller server(ShootWebhooks webhooks) {
    return WebhookServer.of(
        WebhookSettings.named("provider-" + seed.shootName())
            .withHost("127.0.0.1")
            .withPort(0)
            .withUrl("127.0.0.1")
            .withNamespace(seed.namespace())
            .withKeys(AcmePlane::smallKey),
        webhooks);
  }

  private Controller controller(ControlPlaneActuator.Builder provider) {
    return ControlPlaneController.builder(seed.shootName(), provider.build()).build();
  }

  private ControlPlane create() {
    return seed.create(ControlPlane.class, AcmePlane.SPEC.formatted(seed.shootName()));
  }

  private ControlPlane created() {
    seed.start(controller(AcmePlane.builder()));
    return seed.awaitSucceeded(create(), OperationType.CREATE);
  }

  private void reconcile(ControlPlane plane) {
    seed.requestOperation(plane, "reconcile");
    seed.awaitSucceeded(plane, OperationType.RECONCILE);
  }

  private FakeContext<ControlPlane> call(String spec) {
    return FakeContext.of(ControlPlane.class, spec)
        .patch("metadata: {namespace: %s}".formatted(seed.namespace()))
        .withCluster("{}")
        .withCredentials(Map.of("user", "first"))
        .withSeedClient(seed.client());
  }

  private ObjectKey key(String name) {
    return new ObjectKey(seed.namespace(), name);
  }

  private Optional<ManagedResource> find(ControlPlanePart part) {
    return ManagedResources.in(admin, seed.namespace()).find(part.managedResourceName());
  }

  private List<ControlPlanePart> remaining() {
    return Stream.of(ControlPlanePart.values()).filter(part -> find(part).isPresent()).toList();
  }

  private boolean isGoing(ControlPlanePart part) {
    return find(part).orElseThrow().isDeleting();
  }

  private boolean watches(ControlPlanePart part) {
    return watches(part.managedResourceName());
  }

  private boolean watches(String name) {
    return seed.requests().stream()
        .anyMatch(request -> request.isWatch() && request.path().contains(name));
  }

  private void hold(ControlPlanePart part) {
    admin.writer(find(part).orElseThrow()).addFinalizer(HOLD);
  }

  private void release(ControlPlanePart part) {
    admin.writer(find(part).orElseThrow()).removeFinalizer(HOLD);
  }

  private JsonNode options(ControlPlanePart part) {
    return find(part)
        .orElseThrow()
        .field(ObjectNode.class, "spec")
        .orElseThrow()
        .without("secretRefs");
  }

  /** The one object of a part. */
  private JsonNode object(ControlPlanePart part) {
    String secret = find(part).orElseThrow().secretNames().get(0);
    String yaml = SecretData.read(admin, key(secret)).orElseThrow().text("data.yaml");
    return json(yaml.substring(yaml.indexOf('{')));
  }

  private JsonNode pods() {
    return object(SEED).at("/spec/template");
  }

  private int replicas() {
    return object(SEED).at("/spec/replicas").asInt(-1);
  }

  private String checksum(String name) {
    return pods().at("/metadata/annotations").path("checksum/" + name).asText();
  }

  private List<Secret> generated() {
    return admin
        .list(
            Source.all(Secret.class)
                .in(seed.namespace())
                .labelled("manager-identity=provider-acme-controlplane"))
        .sorted(Comparator.comparing(secret -> secret.getMetadata().getLabels().get("name")))
        .toList();
  }

  /** The controller's writes since the last call. */
  private List<ApiRequest> newWrites() {
    List<ApiRequest> all = seed.requests();
    List<ApiRequest> fresh = all.subList(seen, all.size());
    seen = all.size();
    return fresh.stream().filter(ApiRequest::isWrite).toList();
  }

  private List<String> managedWrites(String method) {
    return newWrites().stream()
        .filter(
            write -> write.method().equals(method) && write.path().contains("/managedresources"))
        .map(write -> json(write.body()).at("/metadata/name").asText(write.path()))
        .map(name -> name.replaceFirst(".*" + PREFIX, ""))
        .toList();
  }

  private static String sumOf(String value) {
    return Checksums.of(new ConfigMapBuilder().addToData("value", value).build());
  }

  private static JsonNode json(String text) {
    return Json.read(text, JsonNode.class);
  }
}
