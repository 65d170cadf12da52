package dev.trowel.actuators.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.SecretData;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.kinds.BackupEntry;
import dev.trowel.kinds.BackupEntryController;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.FakeContext;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

@WithSeed
class BackupEntryActuatorTest {
  private static final ResourceKind<AnyObject> SECRETS = ResourceKind.untyped(Secret.class);
  private static final ResourceKind<AnyObject> NAMESPACES = ResourceKind.untyped(Namespace.class);
  private static final String CREATED_BY = "backup.gardener.cloud/created-by";
  private static final String IDENTITY = "workloadidentity.security.gardener.cloud/";
  private static final String RENEWAL = IDENTITY + "token-renew-timestamp";

  private final List<String> deleted = new CopyOnWriteArrayList<>();
  private final BackupEntryActuator plain =
      BackupEntryActuator.deletingWith((entry, context) -> deleted.add(entry.backupName()));
  private TestSeed seed;
  private ApiClient admin;

  @BeforeEach
  void connect(TestSeed given) {
    seed = given;
    admin = ApiClient.of(seed.client());
    seed.setCredentials(Map.of("key", "static"));
  }

  @Test
  void etcdGetsTheCredentialsTheBucketAndWhatTheProviderAddsOnce() {
    start(
        plain.changingSecret(
            (entry, context, data) -> data.put("region", entry.spec().region().getBytes(UTF_8))));
    BackupEntry entry = created(seed.namespace() + "--uid");
    int before = seed.requests().size();

    reconcile(entry);

    SecretData secret = etcdSecret().orElseThrow();
    assertThat(secret.keys().stream().map(key -> key + "=" + secret.text(key)))
        .containsExactlyInAnyOrder("key=static", "bucketName=bucket", "region=north");
    assertThat(secret.annotations()).isEqualTo(Map.of(CREATED_BY, entry.name()));
    assertThat(seed.requests().stream().skip(before).filter(ApiRequest::isWrite))
        .isNotEmpty()
        .allMatch(write -> write.path().contains("/backupentries/"));
  }

  @Test
  void aSourceEntryHasItsOwnSecretAndDeletesTheShootsBackups() {
    start(plain);
    BackupEntry entry = created(seed.namespace() + "--uid");
    BackupEntry source = created("source-" + entry.name());
    assertThat(SecretData.read(admin, key("source-etcd-backup"))).isPresent();

    seed.deleteAndAwaitGone(source);

    assertThat(SecretData.read(admin, key("source-etcd-backup"))).isEmpty();
    assertThat(etcdSecret()).isPresent();
    assertThat(deleted).containsExactly(entry.name());
  }

  @Test
  void theSecretComesWithTheNamespaceAndNotWhileThatTerminates() {
    start(plain);
    String namespace = seed.namespace() + "-late";
    ObjectKey secret = new ObjectKey(namespace, "etcd-backup");
    BackupEntry entry = created(namespace + "--uid");

    AnyObject made = markNamespace(namespace, "uid");
    reconcile(entry);
    assertThat(admin.exists(SECRETS, secret)).isTrue();

    admin.delete(made);
    admin.delete(admin.get(SECRETS, secret).orElseThrow());
    reconcile(entry);
    assertThat(admin.exists(SECRETS, secret)).isFalse();
  }

  @Test
  void anExpiringEntryLeavesTheSecretOfANewShootWithTheSameName() {
    markNamespace(seed.namespace(), "new");
    start(plain);
    BackupEntry old = created(seed.namespace() + "--old");
    BackupEntry current = created(seed.namespace() + "--new");

    reconcile(old);
    seed.deleteAndAwaitGone(old);

    assertThat(etcdSecret().orElseThrow().annotations()).containsEntry(CREATED_BY, current.name());
    assertThat(deleted).containsExactly(old.name());
  }

  @Test
  void aSecretThatIsTakenOverJustBeforeItsDeletionStays() {
    start(plain);
    BackupEntry old = created(seed.namespace() + "--old");
    seed.faults()
        .beforeNext(
            request -> request.method().equals("DELETE"),
            () -> edit("etcd-backup", json -> annotations(json).put(CREATED_BY, "another")));

    seed.deleteAndAwaitGone(old);

    assertThat(etcdSecret()).isPresent();
  }

  @Test
  void aTokenThatArrivesDuringAWriteStays() {
    useWorkloadIdentity();
    start(plain);
    BackupEntry entry = created(seed.namespace() + "--uid");
    assertThat(etcdSecret().orElseThrow().keys()).containsExactlyInAnyOrder("config", "bucketName");
    seed.faults()
        .beforeNext(
            request -> request.isWrite() && request.path().contains("/etcd-backup"),
            this::issueToken);

    seed.setCredentials(Map.of("config", "changed", "token", "the entry's"));
    reconcile(entry);

    SecretData secret = etcdSecret().orElseThrow();
    assertThat(List.of(secret.text("config"), secret.text("token")))
        .containsExactly("changed", "own");
    assertThat(secret.annotations())
        .containsOnlyKeys(CREATED_BY, RENEWAL, IDENTITY + "name", IDENTITY + "namespace");
  }

  @Test
  void aReturnToStaticCredentialsLeavesNoTraceOfTheWorkloadIdentity() {
    useWorkloadIdentity();
    start(plain);
    BackupEntry entry = created(seed.namespace() + "--uid");
    issueToken();
    assertThat(etcdSecret().orElseThrow().labels()).hasSize(2);

    edit("cloudprovider", json -> json.withObjectProperty("metadata").remove("labels"));
    seed.setCredentials(Map.of("key", "static"));
    reconcile(entry);

    SecretData secret = etcdSecret().orElseThrow();
    assertThat(secret.labels()).isEmpty();
    assertThat(secret.annotations()).containsOnlyKeys(CREATED_BY);
    assertThat(secret.keys()).containsExactlyInAnyOrder("key", "bucketName");
  }

  @Test
  void anIncompleteWorkloadIdentityIsNamedAndTheSecretStaysAsItWas() {
    start(plain);
    BackupEntry entry = created(seed.namespace() + "--uid");
    useWorkloadIdentity();
    edit("cloudprovider", json -> annotations(json).remove(IDENTITY + "name"));

    seed.requestOperation(entry, "reconcile");

    assertThat(seed.awaitError(entry).description())
        .contains("/cloudprovider: metadata.annotations[" + IDENTITY + "name]");
    assertThat(etcdSecret().orElseThrow().text("key")).isEqualTo("static");
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForTheSecret() throws IOException {
    Path file =
        Path.of(System.getProperty("trowel.shared", "absent"), "data/answers/components.jsonl");
    assumeTrue(Files.exists(file), "Gardener's recorded answers are not present");
    List<String> lines = Files.readAllLines(file);
    List<DynamicTest> tests =
        IntStream.range(0, lines.size())
            .filter(i -> lines.get(i).contains("\"function\":\"etcdBackupSecret\""))
            .mapToObj(
                i -> {
                  // Lines share names, and a namespace cannot be removed here.
                  String line =
                      lines.get(i).replace("shoot-", "shoot" + seed.shootName() + i + "-");
                  JsonNode row = Json.read(line, JsonNode.class);
                  return dynamicTest(
                      "etcdBackupSecret, line " + (i + 1),
                      () -> check(row.path("input"), row.path("output")));
                })
            .toList();
    assertThat(tests).isNotEmpty();
    return tests.stream();
  }

  private void check(JsonNode input, JsonNode output) throws Exception {
    String name = input.path("name").asText();
    String namespace = name.replaceFirst("^source-", "").replaceFirst("(.*)--.*", "$1");
    String state = input.path("namespace").asText();
    if (!state.equals("absent")) {
      AnyObject made =
          admin.createOrPatch(NAMESPACES, ObjectKey.clusterScoped(namespace), json -> {});
      if (input.get("existing") instanceof ObjectNode existing) {
        admin.create(SECRETS, namespace, existing);
      }
      if (state.equals("terminating")) {
        admin.delete(made);
      }
    }
    JsonNode given = input.path("secret");
    FakeContext<BackupEntry> context =
        FakeContext.of(BackupEntry.class, "bucketName: " + input.path("bucketName"))
            .patch("metadata: {name: %s}".formatted(name))
            .withSeedClient(seed.client())
            .withSecret(
                "cloudprovider",
                texts(
                    given.path("data"),
                    value -> new String(Base64.getDecoder().decode(value), UTF_8)),
                texts(given.at("/metadata/labels"), value -> value),
                texts(given.at("/metadata/annotations"), value -> value));
    FakeContext.Call<BackupEntry> call =
        input.path("operation").asText().equals("delete") ? plain::delete : plain::reconcile;

    if (output.has("error")) {
      assertThatThrownBy(() -> context.run(call)).isInstanceOf(ExtensionException.class);
      return;
    }
    context.run(call);
    assertThat(admin.list(Source.all(SECRETS).in(namespace)).map(BackupEntryActuatorTest::cutDown))
        .containsExactlyElementsOf(output.path("secrets"));
  }

  private static JsonNode cutDown(AnyObject secret) {
    ObjectNode json = secret.json().retain("metadata", "data");
    json.withObjectProperty("metadata").retain("name", "namespace", "labels", "annotations");
    return json;
  }

  private static Map<String, String> texts(JsonNode map, UnaryOperator<String> decode) {
    Map<String, String> texts = new HashMap<>();
    map.forEachEntry((key, value) -> texts.put(key, decode.apply(value.asText())));
    return texts;
  }

  private static ObjectNode annotations(ObjectNode object) {
    return object.withObject("/metadata/annotations");
  }

  private void start(BackupEntryActuator actuator) {
    seed.start(BackupEntryController.builder(seed.shootName(), actuator).build());
  }

  private BackupEntry created(String name) {
    String spec = "{type: %s, bucketName: bucket, region: north}".formatted(seed.shootName());
    return seed.awaitSucceeded(
        seed.createNamed(BackupEntry.class, name, spec), OperationType.CREATE);
  }

  private void reconcile(BackupEntry entry) {
    seed.requestOperation(entry, "reconcile");
    seed.awaitSucceeded(entry, OperationType.RECONCILE);
  }

  private AnyObject markNamespace(String name, String uid) {
    return admin.createOrPatch(
        NAMESPACES,
        ObjectKey.clusterScoped(name),
        json -> {
          json.withObject("/metadata/labels").put("gardener.cloud/role", "shoot");
          annotations(json).put("shoot.gardener.cloud/uid", uid);
        });
  }

  private void useWorkloadIdentity() {
    seed.setCredentials(Map.of("config", "role", "token", "the entry's"));
    edit(
        "cloudprovider",
        json -> {
          json.withObject("/metadata/labels")
              .put("security.gardener.cloud/purpose", "workload-identity-token-requestor")
              .put(IDENTITY + "provider", "acme");
          annotations(json).put(IDENTITY + "name", "backup").put(IDENTITY + "namespace", "garden");
        });
  }

  private void issueToken() {
    edit(
        "etcd-backup",
        json -> {
          json.withObjectProperty("data").put("token", "own".getBytes(UTF_8));
          annotations(json).put(RENEWAL, "2026-01-01T00:00:00Z");
        });
  }

  private void edit(String secret, Consumer<ObjectNode> edit) {
    admin.createOrPatch(SECRETS, key(secret), edit);
  }

  private Optional<SecretData> etcdSecret() {
    return SecretData.read(admin, key("etcd-backup"));
  }

  private ObjectKey key(String name) {
    return new ObjectKey(seed.namespace(), name);
  }
}
