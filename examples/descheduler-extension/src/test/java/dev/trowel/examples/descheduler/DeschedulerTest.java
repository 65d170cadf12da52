package dev.trowel.examples.descheduler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.components.managed.ManagedResource;
import dev.trowel.core.SecretData;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ConditionStatus;
import dev.trowel.core.model.LastError;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.kinds.Extension;
import dev.trowel.kinds.ExtensionController;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.CaRotation;
import dev.trowel.testkit.FaultRun;
import dev.trowel.testkit.FaultSweep;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.ResourceManager.Health;
import dev.trowel.testkit.ServiceContract;
import dev.trowel.testkit.TestSeed;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The extension has only the rights that its chart grants. */
@Tag("slow")
class DeschedulerTest extends ServiceContract<Extension> {
  private static final String NAME = "descheduler";
  private static String chart;

  @Group("monitoring.coreos.com")
  @Version("v1")
  static final class ServiceMonitor extends GenericKubernetesResource implements Namespaced {}

  @BeforeAll
  static void renderChart(@TempDir Path directory) throws Exception {
    Optional<Path> helm = LocalApiServer.program("helm");
    assumeTrue(helm.isPresent() || "true".equals(System.getenv("CI")), "helm is not installed");
    Path source =
        Path.of(System.getProperty("trowel.root"), "examples/descheduler-extension/chart");
    Path errors = directory.resolve("helm.log");
    Process process =
        new ProcessBuilder(helm.orElseThrow().toString(), "template", NAME, source.toString())
            .redirectError(errors.toFile())
            .start();
    chart = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(Files.readString(errors)).isZero();
  }

  @Override
  protected Class<Extension> kind() {
    return Extension.class;
  }

  @Override
  protected Controller controller() {
    return ExtensionController.builder(
            NAME, Descheduler.COMPONENTS.secretsManager(it -> it.keys(DeschedulerTest::smallKey)))
        .build();
  }

  @Override
  protected String spec() {
    return "type: descheduler";
  }

  @Override
  protected Optional<String> rbac() {
    return Optional.of(chart);
  }

  @Override
  protected void prepare(TestSeed seed) {
    seed.install(ServiceMonitor.class);
  }

  @Test
  void survivesFaults() {
    sweepFaults();
  }

  @Test
  void itsCertificateIsTrustedAtEveryMomentOfACaRotation() {
    FaultSweep.of("a CA rotation", this::rotation)
        .alwaysStoppingAround(request -> request.method().equals("DELETE"))
        .run();
  }

  @Test
  void runsTheDeschedulerOfTheShootsVersionWithItsPolicy(TestSeed seed) throws Exception {
    Extension extension = running(seed);
    PodSpec before = pod(seed);
    assertThat(before.getContainers().get(0).getImage()).endsWith("/descheduler:v0.34.0");
    assertThat(before.getContainers().get(0).getVolumeMounts())
        .anyMatch(
            mount ->
                before
                    .getContainers()
                    .get(0)
                    .getArgs()
                    .contains(
                        "--client-connection-kubeconfig=" + mount.getMountPath() + "/kubeconfig"));
    assertThat(certificate(seed, deployment(seed)).getSubjectAlternativeNames())
        .contains(List.of(2, monitor(seed).at("/spec/endpoints/0/tlsConfig/serverName").asText()));
    Policy defaults = Json.readStrictly(policy(seed), Policy.class);
    assertThat(defaults.profiles()).hasSize(1);

    seed.requestReconcile(extension, "providerConfig: {maxNoOfPodsToEvictTotal: 3}");
    seed.awaitSucceeded(extension, OperationType.RECONCILE);
    seed.resourceManager().collectGarbage();

    assertThat(pod(seed)).isNotEqualTo(before);
    assertThat(policy(seed).path("maxNoOfPodsToEvictTotal").asInt()).isEqualTo(3);
    assertThat(policy(seed).path("kind").asText()).isEqualTo("DeschedulerPolicy");
  }

  @Test
  void aSecondReconcileWritesOnlyToTheExtension(TestSeed seed) {
    Extension extension = running(seed);
    int before = seed.requests().size();

    seed.requestOperation(extension, "reconcile");
    seed.awaitSucceeded(extension, OperationType.RECONCILE);

    String own = "/extensions/" + extension.name();
    List<ApiRequest> requests = seed.requests();
    assertThat(requests.subList(before, requests.size()))
        .filteredOn(ApiRequest::isWrite)
        .map(request -> request.path().replaceFirst(".*(?=/extensions/)", ""))
        .containsExactly(own + "/status", own, own + "/status");
  }

  @Test
  void aBadPolicyDeploysNothingAndDoesNotBlockTheDeletion(TestSeed seed) {
    start(seed);
    Extension extension =
        seed.create(kind(), "{type: descheduler, providerConfig: {maxNoOfPodsToEvictTotal: -1}}");

    LastError error = seed.awaitError(extension);

    assertThat(error.codes()).containsExactly(ErrorCode.CONFIGURATION_PROBLEM);
    assertThat(error.description()).contains("spec.providerConfig.maxNoOfPodsToEvictTotal");
    assertThat(seed.requests())
        .noneMatch(it -> it.isWrite() && it.path().matches(".*/(secrets|managedresources).*"));
    seed.deleteAndAwaitGone(extension);
  }

  @Test
  void itSleepsWakesAndLeavesWithoutTheShootsResourceManager(TestSeed seed) {
    Extension extension = running(seed);

    seed.hibernate();
    reconcileAfresh(seed, extension);
    assertThat(deployment(seed).at("/spec/replicas").asInt(-1)).isZero();
    seed.wakeUp();
    reconcileAfresh(seed, extension);
    assertThat(deployment(seed).at("/spec/replicas").asInt()).isOne();

    seed.hibernate();
    reconcileAfresh(seed, extension);
    seed.deleteAndAwaitGone(extension);
    seed.resourceManager().collectGarbage();
    assertThat(seed.resourceManager().objectsInSeed()).isEmpty();
    assertThat(
            ApiClient.of(seed.client())
                .list(Source.all(ManagedResource.class).in(seed.namespace())))
        .singleElement()
        .matches(left -> left.name().endsWith("-shoot") && left.isDeleting());
  }

  @Test
  void itsTokenMayDoWhatTheDeschedulerNeedsAndNoMore(TestSeed seed) {
    running(seed);
    ApiClient own = ApiClient.of(seed.shoot().clientOf("shoot-access-descheduler"));
    Set<String> needed = new TreeSet<>();
    for (String watched :
        List.of(
            "/namespaces",
            "/nodes",
            "/persistentvolumeclaims",
            "/pods",
            "policy/poddisruptionbudgets",
            "scheduling.k8s.io/priorityclasses")) {
      needed.addAll(List.of("list " + watched, "watch " + watched));
    }
    needed.addAll(
        List.of(
            "get scheduling.k8s.io/priorityclasses",
            "create /pods/eviction",
            "create events.k8s.io/events",
            "patch events.k8s.io/events"));

    Awaitility.await().untilAsserted(() -> assertThat(rights(own)).isEqualTo(needed));
  }

  @Test
  void theHealthCheckReportsTheDeployment(TestSeed seed) {
    Extension extension = running(seed);
    seed.start(Descheduler.health().syncPeriod(Duration.ofMillis(200)).build());
    awaitCondition(seed, extension, "SystemComponentsHealthy", ConditionStatus.TRUE);
    awaitCondition(seed, extension, "ControlPlaneHealthy", ConditionStatus.TRUE);

    seed.resourceManager().setHealth("Deployment", NAME, Health.UNHEALTHY);

    awaitCondition(seed, extension, "ControlPlaneHealthy", ConditionStatus.FALSE);
  }

  private Object rotation(FaultRun run) throws Exception {
    TestSeed seed = run.seed();
    equip(seed);
    run.start(this::controller);
    Extension extension = seed.awaitSucceeded(seed.create(kind(), spec()), OperationType.CREATE);
    X509Certificate first = certificate(seed, deployment(seed));
    run.always(
        "the deployed certificate exists, and the deployed bundle trusts it",
        () -> {
          // The stand-in is held, so that both objects are of one moment.
          synchronized (seed.resourceManager()) {
            return isTrusted(seed);
          }
        });
    run.arm();
    List<Object> phases = new ArrayList<>();
    for (CaRotation phase : CaRotation.values()) {
      seed.rotateCa(phase);
      // Only a pass that has seen this phase mounts its kubeconfig.
      String kubeconfig = genericKubeconfig(seed);
      do {
        seed.requestOperation(extension, "reconcile");
        seed.awaitSucceeded(extension, OperationType.RECONCILE);
      } while (!deployment(seed).toString().contains('"' + kubeconfig + '"'));
      phases.add(
          List.of(
              bundle(seed).size(),
              certificate(seed, deployment(seed)).equals(first),
              generated(seed)));
    }
    run.disarm();
    assertThat(phases)
        .as("trusted CAs, whether the certificate is the first, and generated Secrets")
        .containsExactly(
            List.of(2, true, 4), List.of(2, true, 4), List.of(1, false, 3), List.of(1, false, 3));
    return phases;
  }

  private void equip(TestSeed seed) {
    seed.restrictTo(chart);
    prepare(seed);
    seed.shoot(); // Starting its server must not count against the first wait.
    seed.resourceManager();
  }

  private void start(TestSeed seed) {
    equip(seed);
    seed.start(controller());
  }

  private Extension running(TestSeed seed) {
    start(seed);
    return seed.awaitSucceeded(seed.create(kind(), spec()), OperationType.CREATE);
  }

  /** A new controller cannot have an earlier Cluster in its cache. */
  private void reconcileAfresh(TestSeed seed, Extension extension) {
    seed.stop();
    seed.start(controller());
    seed.requestOperation(extension, "reconcile");
    seed.awaitSucceeded(extension, OperationType.RECONCILE);
  }

  private static void awaitCondition(
      TestSeed seed, Extension extension, String type, ConditionStatus status) {
    seed.await(
        extension,
        "get " + type + "=" + status,
        now ->
            now.conditions().stream()
                .anyMatch(it -> it.type().equals(type) && it.status().equals(status)));
  }

  /** What the server allows the caller, but for the reviews that it allows everybody. */
  private static Set<String> rights(ApiClient caller) {
    String answer =
        caller.send(
            "POST",
            "/apis/authorization.k8s.io/v1/selfsubjectrulesreviews",
            "application/json",
            "{\"spec\": {\"namespace\": \"kube-system\"}}");
    Set<String> rights = new TreeSet<>();
    for (JsonNode rule : Json.read(answer, JsonNode.class).at("/status/resourceRules")) {
      for (JsonNode group : rule.path("apiGroups")) {
        for (JsonNode resource : rule.path("resources")) {
          rule.path("verbs")
              .forEach(
                  verb ->
                      rights.add(verb.asText() + " " + group.asText() + "/" + resource.asText()));
        }
      }
    }
    rights.removeIf(right -> right.contains("/selfsubject"));
    return rights;
  }

  private static boolean isTrusted(TestSeed seed) throws GeneralSecurityException {
    X509Certificate served = certificate(seed, deployment(seed));
    for (X509Certificate ca : bundle(seed)) {
      if (ca.getSubjectX500Principal().equals(served.getIssuerX500Principal())) {
        served.verify(ca.getPublicKey());
        return true;
      }
    }
    return false;
  }

  private static X509Certificate certificate(TestSeed seed, JsonNode deployment)
      throws GeneralSecurityException {
    JsonNode name = deployment.at("/spec/template/spec/volumes/1/secret/secretName");
    return certificates(seed, name.asText(), "tls.crt").get(0);
  }

  private static List<X509Certificate> bundle(TestSeed seed) throws GeneralSecurityException {
    JsonNode secret = monitor(seed).at("/spec/endpoints/0/tlsConfig/ca/secret");
    return certificates(seed, secret.path("name").asText(), secret.path("key").asText());
  }

  private static List<X509Certificate> certificates(TestSeed seed, String secret, String key)
      throws GeneralSecurityException {
    byte[] pem =
        SecretData.read(ApiClient.of(seed.client()), new ObjectKey(seed.namespace(), secret))
            .orElseThrow(() -> new IllegalStateException("the Secret " + secret + " is gone"))
            .bytes(key);
    List<X509Certificate> found = new ArrayList<>();
    for (Certificate each :
        CertificateFactory.getInstance("X.509")
            .generateCertificates(new ByteArrayInputStream(pem))) {
      found.add((X509Certificate) each);
    }
    return found;
  }

  private static int generated(TestSeed seed) {
    return seed.client()
        .secrets()
        .inNamespace(seed.namespace())
        .withLabel("managed-by", "secrets-manager")
        .list()
        .getItems()
        .size();
  }

  private static String genericKubeconfig(TestSeed seed) {
    return ApiClient.of(seed.client())
        .get(Cluster.class, ObjectKey.clusterScoped(seed.namespace()))
        .orElseThrow()
        .genericTokenKubeconfigSecretName();
  }

  private static JsonNode policy(TestSeed seed) {
    String name = pod(seed).getVolumes().get(0).getConfigMap().getName();
    return Json.read(
        seed.client()
            .configMaps()
            .inNamespace(seed.namespace())
            .withName(name)
            .require()
            .getData()
            .get("policy.json"),
        JsonNode.class);
  }

  private static PodSpec pod(TestSeed seed) {
    return Json.read(deployment(seed).toString(), Deployment.class)
        .getSpec()
        .getTemplate()
        .getSpec();
  }

  private static JsonNode deployment(TestSeed seed) {
    return live(seed, "/apis/apps/v1/namespaces/%s/deployments/descheduler");
  }

  private static JsonNode monitor(TestSeed seed) {
    return live(
        seed, "/apis/monitoring.coreos.com/v1/namespaces/%s/servicemonitors/shoot-descheduler");
  }

  private static JsonNode live(TestSeed seed, String path) {
    return Json.read(seed.client().raw(path.replace("%s", seed.namespace())), JsonNode.class);
  }

  private static KeyPair smallKey() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(1024);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
