package dev.trowel.csimigration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.slf4j.LoggerFactory;

/**
 * The base of tests with two real API servers: the seed, and a shoot that has just been upgraded to
 * 1.18.2.
 */
@WithSeed
abstract class TwoClusters {
  static final List<String> COMPONENTS =
      List.of("kube-apiserver", "kube-controller-manager", "kube-scheduler");
  static final String CLASSES = "/apis/storage.k8s.io/v1/storageclasses";

  /** It ends with the JVM. */
  static final Supplier<LocalApiServer> SHOOT = Suppliers.memoize(LocalApiServer::start);

  TestSeed seed;
  ApiClient seedApi;
  ApiClient shootApi;
  final List<String> logs = new CopyOnWriteArrayList<>();

  private final ch.qos.logback.classic.Logger logger =
      (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("dev.trowel");
  private final AppenderBase<ILoggingEvent> listener =
      new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
          if (event.getLevel().isGreaterOrEqual(Level.INFO)) {
            logs.add(event.getFormattedMessage());
          }
        }
      };

  @BeforeEach
  void upgradeAShoot(TestSeed given) throws IOException {
    org.awaitility.Awaitility.setDefaultTimeout(Duration.ofSeconds(30));
    org.awaitility.Awaitility.setDefaultPollInterval(Duration.ofMillis(20));
    listener.start();
    logger.addAppender(listener);
    prepare(given);
  }

  void prepare(TestSeed given) throws IOException {
    seed = given;
    seedApi = ApiClient.of(seed.client());
    shootApi = ApiClient.of(SHOOT.get().client());
    Stream.of(CLASSES, "/api/v1/nodes")
        .forEach(path -> shootApi.send("DELETE", path, "application/json", null));
    Map.of("default", "legacy", "gp2", "csi", "own", "legacy").forEach(this::createClass);
    seed.install(Migrator.ControlPlane.class);
    seed.updateShoot(
        "{spec: {provider: {type: acme}, kubernetes: {version: 1.18.2}}, status: {lastOperation:"
            + " {type: Reconcile}}}");
    ObjectNode controlPlane = Json.object();
    controlPlane.putObject("metadata").put("name", seed.shootName());
    controlPlane
        .putObject("spec")
        .put("type", "acme")
        .put("region", "north")
        .putObject("secretRef");
    seedApi.create(
        ResourceKind.untyped(Migrator.ControlPlane.class), seed.namespace(), controlPlane);
    COMPONENTS.forEach(this::createDeployment);
    storeKubeconfig(Files.readString(SHOOT.get().kubeconfig()));
  }

  @AfterEach
  void stopListening() {
    logger.detachAppender(listener);
  }

  CsiMigrationController.Builder builder() {
    return CsiMigrationController.builder("acme", "1.18")
        .legacyClass("default", "legacy")
        .legacyClass("gp2", "legacy")
        .legacyClass("absent", "legacy")
        .workers(1);
  }

  void start() {
    seed.start(builder().build());
  }

  /**
   * Returns once the controller has dealt with all changes so far, by having it mark a new shoot
   * that comes after them.
   */
  void settle() {
    Gardenlet canary = seed.anotherShoot();
    canary.updateShoot("spec: {provider: {type: acme}}");
    await().until(() -> marks(canary.namespace()).contains(CsiConditions.FINISHED));
  }

  /** Any change of the Cluster starts a pass, without the minute's wait. */
  void nudge() {
    seed.updateCluster("metadata: {labels: {nudge: '%s'}}".formatted(UUID.randomUUID()));
  }

  void awaitFinished() {
    await()
        .untilAsserted(
            () ->
                assertThat(marks())
                    .containsExactlyInAnyOrder(
                        CsiConditions.NEEDS_COMPLETE, CsiConditions.FINISHED));
  }

  Set<String> marks() {
    return marks(seed.namespace());
  }

  Set<String> marks(String cluster) {
    return seedApi
        .get(Cluster.class, ObjectKey.clusterScoped(cluster))
        .orElseThrow()
        .annotations()
        .keySet();
  }

  /** The names of what the controller has patched for the test's shoot. */
  List<String> patched() {
    return seed.requests().stream()
        .filter(
            request ->
                request.method().equals("PATCH") && request.path().contains(seed.namespace()))
        .map(request -> request.path().replaceAll(".*/", "").replace(seed.namespace(), "cluster"))
        .toList();
  }

  List<String> classes() {
    return shootApi.list(Source.all(StorageClass.class).untyped()).map(AnyObject::name).toList();
  }

  void createClass(String name, String provisioner) {
    shootApi.send(
        "POST",
        CLASSES,
        "application/yaml",
        "{metadata: {name: %s}, provisioner: %s}".formatted(name, provisioner));
  }

  void createNode(String name, String kubelet) {
    shootApi.send(
        "POST",
        "/api/v1/nodes",
        "application/yaml",
        "{metadata: {name: %s}, status: {nodeInfo: {kubeletVersion: '%s'}}}"
            .formatted(name, kubelet));
  }

  void createDeployment(String name) {
    seedApi.send(
        "POST",
        "/apis/apps/v1/namespaces/" + seed.namespace() + "/deployments",
        "application/yaml",
        "{metadata: {name: %s}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}"
            .formatted(name));
  }

  void deleteControlPlane() {
    seedApi.delete(
        seedApi
            .get(
                ResourceKind.untyped(Migrator.ControlPlane.class),
                new ObjectKey(seed.namespace(), seed.shootName()))
            .orElseThrow());
  }

  void storeKubeconfig(String text) {
    seed.client()
        .resource(
            new SecretBuilder()
                .withNewMetadata()
                .withName("gardener")
                .withNamespace(seed.namespace())
                .endMetadata()
                .addToData("kubeconfig", Base64.getEncoder().encodeToString(text.getBytes(UTF_8)))
                .build())
        .serverSideApply();
  }
}
