package dev.trowel.components.managed;

import static dev.trowel.components.managed.StoredObjects.aConfigMap;
import static dev.trowel.components.managed.StoredObjects.bytesOf;
import static dev.trowel.components.managed.StoredObjects.stored;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.components.RecordedAnswers;
import dev.trowel.components.checksum.Unique;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.Source;
import dev.trowel.core.client.Writer;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ConditionStatus;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.kinds.Extension;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.FakeContext;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Each test plays the resource manager itself, so that it decides what is reported and when. */
@WithSeed
class ManagedResourcesTest {
  private static final ResourceKind<ManagedResource> KIND = ResourceKind.of(ManagedResource.class);
  private static final ResourceKind<AnyObject> SECRETS = ResourceKind.untyped(Secret.class);
  private static final ManagedObjects EMPTY =
      ManagedObjects.forShoot("web", "acme").withServedNamespaces("default");
  private static final ManagedObjects FIRST = EMPTY.with(aConfigMap("web", "first"));
  private static final ManagedObjects SECOND = EMPTY.with(aConfigMap("web", "second"));
  private static final Duration LIMIT = Duration.ofSeconds(30);
  private static final String FINALIZER = "resources.gardener.cloud/gardener-resource-manager";
  private static final Condition APPLIED = condition("ResourcesApplied", "True", "ApplySucceeded");
  private static final Condition HEALTHY = condition("ResourcesHealthy", "True", "Healthy");

  private final FakeContext<Extension> context = FakeContext.of(Extension.class, "type: acme");
  private TestSeed seed;
  private ApiClient admin;
  private KubernetesClient watched;
  private ManagedResources resources;
  private int requestsSeen;

  @BeforeEach
  void connect(TestSeed given) {
    seed = given;
    admin = ApiClient.of(seed.client());
    watched = seed.faults().newClient(LocalApiServer.shared());
    resources = ManagedResources.in(ApiClient.of(watched), seed.namespace());
    context.withSeedClient(watched);
  }

  @AfterEach
  void disconnect() {
    watched.close();
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswers() throws IOException {
    return RecordedAnswers.of("components.jsonl", "managedResource", this::checkAnswer);
  }

  @Test
  void theSecretComesFirstAndAnUnchangedApplyOnlyReads() {
    ManagedResource created = resources.apply(FIRST);
    assertThat(newRequests())
        .containsExactly("GET managedresources", "POST secrets", "POST managedresources");
    assertThat(created.labels()).isEqualTo(Map.of("origin", "acme"));
    assertThat(created.annotations().values()).containsExactlyElementsOf(created.secretNames());
    assertThat(stored(secrets()).get(0).at("/data/value").asText()).isEqualTo("first");

    resources.apply(FIRST);
    assertThat(newRequests()).containsExactly("GET managedresources", "GET secrets");

    report(APPLIED, HEALTHY);
    assertThat(resources.apply(FIRST).reasonUnhealthy()).isEmpty();
    assertThat(newRequests()).containsExactly("GET managedresources");
  }

  @Test
  void aChangeReplacesTheSpecAndLeavesTheOldSecretToTheCollector() {
    admin.create(SECRETS, seed.namespace(), named("managedresource-web"));
    ObjectNode legacy = named("web");
    legacy.withObject("/metadata/labels").put("team", "blue");
    legacy.putObject("spec").put("forceOverwriteLabels", true);
    legacy.withArray("/spec/secretRefs").addObject().put("name", "managedresource-web");
    admin.create(KIND, seed.namespace(), legacy);

    resources.apply(FIRST);
    ManagedResource changed = resources.apply(SECOND);

    assertThat(changed.labels()).containsOnlyKeys("team", "origin");
    assertThat(changed.field(Boolean.class, "spec", "forceOverwriteLabels")).isEmpty();
    assertThat(changed.annotations().values()).containsExactly(secretNameOf(SECOND));
    assertThat(secrets())
        .hasSize(3)
        .allMatch(secret -> secret.getMetadata().getLabels().containsKey(Unique.LABEL));
    assertThat(resources.apply(FIRST).secretNames()).containsExactly(secretNameOf(FIRST));
  }

  @Test
  void aSeedComponentIsLabelledOnlyOutsideAShootsNamespace() {
    ObjectNode outside = Json.object();
    ManagedObjects.forSeed("web").writeInto(outside, "garden", List.of());

    ManagedResource inside = resources.apply(ManagedObjects.forSeed("web"));

    assertThat(KIND.read(outside).labels())
        .isEqualTo(Map.of("gardener.cloud/role", "seed-system-component"));
    assertThat(inside.labels()).isEmpty();
    assertThat(inside.resourceClass()).contains("seed");
  }

  @Test
  void aRenamedKeyReplacesTheImmutableSecret() {
    byte[] chart = "# nothing".getBytes(UTF_8);
    resources.apply(EMPTY.withData("before.yaml", chart));

    resources.apply(EMPTY.withData("after.yaml", chart));

    assertThat(secrets())
        .flatMap(secret -> secret.getData().keySet())
        .containsExactly("after.yaml");
  }

  @Test
  void objectsAboveOneMebibyteTakeSeveralSecrets() {
    int overhead = bytesOf(EMPTY.with(aConfigMap("a", "")).secrets("any").get(0)).length;
    ManagedObjects large =
        EMPTY.with(
            aConfigMap("a", "x".repeat((1 << 20) - overhead)),
            aConfigMap("b", "small"),
            aConfigMap("c", "small"));

    ManagedResource applied = resources.apply(large);

    assertThat(applied.secretNames()).hasSize(2);
    assertThat(applied.annotations().values()).hasSameElementsAs(applied.secretNames());
    assertThat(secrets()).map(secret -> bytesOf(secret).length).contains(1 << 20);
    assertThat(stored(secrets()))
        .map(object -> object.at("/metadata/name").asText())
        .containsExactlyInAnyOrder("a", "b", "c");
  }

  @Test
  void kubernetesOwnYamlParserReadsTheStoredTextUnchanged() {
    String text = "no\n---\n\t# é 😀 \\u0041 \u0001\u007f\u0085\u2028\ufeff\uffff ";
    byte[] yaml = bytesOf(EMPTY.with(aConfigMap("text", text)).secrets("any").get(0));

    String created =
        admin.send(
            "POST",
            "/api/v1/namespaces/" + seed.namespace() + "/configmaps",
            "application/yaml",
            new String(yaml, UTF_8));

    assertThat(Json.read(created, JsonNode.class).at("/data/value").asText()).isEqualTo(text);
  }

  @Test
  void badObjectsAreRefusedBeforeAnyRequest() {
    ManagedObjects twice = FIRST.with(aConfigMap("web", "again"));

    assertThatThrownBy(() -> resources.apply(twice)).hasMessageContaining("ConfigMap web");
    assertThatThrownBy(() -> resources.update(twice)).hasMessageContaining("ConfigMap web");
    assertThat(newRequests()).isEmpty();
  }

  @Test
  void anAdmissionPolicyCannotPutTheSecretIntoAnError() {
    String name = seed.namespace();
    AnyObject policy =
        admission(
            "ValidatingAdmissionPolicy",
            """
            {"matchConstraints": {
               "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "%s"}},
               "resourceRules": [{"apiGroups": [""], "apiVersions": ["v1"],
                                  "operations": ["CREATE"], "resources": ["secrets"]}]},
             "validations": [{"expression": "false",
                              "messageExpression": "string(object.data['data.yaml'])"}]}\
            """
                .formatted(name));
    AnyObject binding =
        admission(
            "ValidatingAdmissionPolicyBinding",
            "{\"policyName\": \"%s\", \"validationActions\": [\"Deny\"]}".formatted(name));
    try {
      Secret secret = FIRST.secrets(name).get(0);
      String data = secret.getData().get("data.yaml");
      await()
          .atMost(LIMIT)
          .untilAsserted(
              () ->
                  assertThatThrownBy(() -> admin.dryRun().create(secret))
                      .hasMessageContaining(data));

      assertThatThrownBy(() -> resources.apply(FIRST))
          .hasMessageContaining("ValidatingAdmissionPolicy '%s'", name)
          .satisfies(failure -> assertThat(ApiFailure.messageOf(failure)).doesNotContain(data))
          .hasMessageNotContaining(data)
          .hasNoCause();
    } finally {
      admin.delete(binding);
      admin.delete(policy);
    }
  }

  @Test
  void anApplyGetsPastLostAnswersAndAnotherWriter() {
    seed.faults().injectAt(1, Fault.LOSE_RESPONSE, request -> is(request, "POST secrets"));
    seed.faults()
        .beforeNext(
            request -> is(request, "POST managedresources"),
            () -> ManagedResources.in(admin, seed.namespace()).apply(SECOND));

    assertThat(resources.apply(FIRST).secretNames()).containsExactly(secretNameOf(FIRST));
    assertThat(secrets()).hasSize(2);
  }

  @Test
  void anUpdateNeverCreates() {
    assertThat(resources.update(FIRST)).isEmpty();
    assertThat(newRequests()).containsExactly("GET managedresources");

    resources.apply(FIRST);
    assertThat(resources.update(SECOND).orElseThrow().secretNames())
        .containsExactly(secretNameOf(SECOND));

    seed.faults()
        .beforeNext(request -> is(request, "PATCH managedresources"), () -> admin.delete(web()));
    assertThat(resources.update(FIRST)).isEmpty();
    assertThat(resources.find("web")).isEmpty();
  }

  @Test
  void oneThatIsBeingDeletedIsNotWritten() {
    admin.writer(resources.apply(FIRST)).addFinalizer(FINALIZER);
    resources.delete(EMPTY);
    newRequests();

    assertThat(resources.update(SECOND)).isEmpty();
    assertThatThrownBy(() -> resources.apply(SECOND))
        .hasMessageContaining("is being deleted")
        .isInstanceOfSatisfying(
            ExtensionException.class, failure -> assertThat(failure.retryDelay()).isPresent());
    assertThat(newRequests()).containsOnly("GET managedresources");
    admin.writer(web()).removeFinalizer(FINALIZER);
  }

  @Test
  void aWaitThatRunsOutSaysWhatIsMissing() throws InterruptedException {
    String it = "managed resource " + seed.namespace() + "/web";
    assertThatThrownBy(() -> resources.awaitHealthy(context, FIRST, ZERO))
        .hasMessage("timed out: %s does not exist", it);

    resources.apply(FIRST);
    report(APPLIED);
    assertThatThrownBy(() -> resources.awaitRolledOut(context, FIRST, ZERO))
        .hasMessageEndingWith(
            "%s is not healthy: condition ResourcesHealthy for %s has not been reported yet",
            it, it);

    report(HEALTHY, condition("ResourcesProgressing", "True", "DeploymentProgressing"));
    resources.awaitHealthy(context, FIRST, ZERO);
    assertThatThrownBy(() -> resources.awaitRolledOut(context, FIRST, ZERO))
        .hasMessageContaining("is still progressing")
        .hasMessageEndingWith("is True: about DeploymentProgressing");

    report(condition("ResourcesProgressing", "False", "ResourcesRolledOut"));
    resources.awaitRolledOut(context, FIRST, ZERO);

    report(condition("ResourcesApplied", "False", "ApplyFailed"));
    resources.apply(SECOND);
    assertThatThrownBy(() -> resources.awaitHealthy(context, SECOND, ZERO))
        .hasMessageEndingWith("outdated (1/2): about ApplyFailed");
  }

  @Test
  void aWaitWritesASecretAgainThatTheCollectorTook() throws InterruptedException {
    resources.apply(FIRST);
    secrets().forEach(admin::delete);
    report(condition("ResourcesApplied", "False", "CannotReadSecret"));
    seed.faults()
        .beforeRequest(
            request -> {
              if (!secrets().isEmpty()) {
                report(APPLIED, HEALTHY);
              }
            });

    resources.awaitHealthy(context, FIRST, LIMIT);

    assertThat(secrets())
        .map(secret -> secret.getMetadata().getName())
        .containsExactly(secretNameOf(FIRST));
  }

  @Test
  void aFailedReadOrACancellationEndsAWait() {
    seed.faults().inject(Fault.FORBIDDEN, request -> true);
    assertThatThrownBy(() -> resources.awaitHealthy(context, FIRST, LIMIT))
        .isInstanceOf(KubernetesClientException.class);

    context.cancel();
    assertThatThrownBy(() -> resources.awaitDeleted(context, FIRST, LIMIT))
        .isInstanceOf(CancellationException.class);
  }

  @Test
  void deletionTakesTheSecretsFirstAndReportsWhatRemains() throws InterruptedException {
    admin.writer(resources.apply(FIRST)).addFinalizer(FINALIZER);
    admin.create(SECRETS, seed.namespace(), named("managedresource-web"));
    newRequests();

    assertThat(resources.delete(EMPTY)).isTrue();

    assertThat(newRequests()).endsWith("DELETE managedresources");
    assertThat(secrets()).isEmpty();
    report(condition("ResourcesApplied", "Progressing", "DeletionPending"));
    assertThatThrownBy(() -> resources.awaitDeleted(context, EMPTY, ZERO))
        .hasMessageEndingWith("still exists: about DeletionPending");

    admin.writer(web()).removeFinalizer(FINALIZER);
    resources.awaitDeleted(context, EMPTY, ZERO);
    newRequests();
    assertThat(resources.delete(EMPTY)).isFalse();
    assertThat(newRequests()).containsExactly("GET managedresources", "GET secrets");
  }

  @Test
  void aMigrationKeepsTheShootsObjectsAndNotTheSeeds() {
    for (ManagedObjects objects : List.of(FIRST, ManagedObjects.forSeed("web"))) {
      assertThat(resources.migrate(objects)).isFalse();
      admin.writer(resources.apply(objects)).addFinalizer(FINALIZER);

      assertThat(resources.migrate(objects)).isTrue();

      assertThat(web().isDeleting()).isTrue();
      assertThat(web().keepsObjects()).isEqualTo(objects.isForShoot());
      admin.writer(web()).removeFinalizer(FINALIZER);
    }
  }

  @Test
  void objectsAreKeptUntilTheNextApply() {
    resources.keepObjects(EMPTY);
    resources.apply(FIRST);

    resources.keepObjects(EMPTY);

    assertThat(web().keepsObjects()).isTrue();
    assertThat(resources.apply(FIRST).keepsObjects()).isFalse();
  }

  private void checkAnswer(JsonNode input, JsonNode output) {
    String namespace = input.get("namespace").asText();
    admin.createOrPatch(
        ResourceKind.of(Namespace.class), ObjectKey.clusterScoped(namespace), json -> {});
    Source<AnyObject> all = Source.all(SECRETS).in(namespace);
    List<String> others = admin.list(all).map(ApiObject::name).toList();
    ManagedResources there = ManagedResources.in(admin, namespace);
    try {
      if (input.get("existing") instanceof ObjectNode existing) {
        admin.create(KIND, namespace, existing);
      }
      if (input.get("existingSecret") instanceof ObjectNode existing) {
        admin.create(SECRETS, namespace, existing);
      }
      if (output.has("error")) {
        assertThatThrownBy(() -> there.apply(described(input)));
        return;
      }

      assertThat(cutDown(there.apply(described(input)))).isEqualTo(output.get("managedResource"));
      assertThat(
              admin
                  .list(all)
                  .filter(secret -> !others.contains(secret.name()))
                  .map(ManagedResourcesTest::cutDown))
          .containsExactlyElementsOf(output.get("secrets"));
    } finally {
      there.find(input.get("name").asText()).ifPresent(admin::delete);
      admin.list(all).filter(secret -> !others.contains(secret.name())).forEach(admin::delete);
    }
  }

  private static ManagedObjects described(JsonNode input) {
    String name = input.get("name").asText();
    ManagedObjects objects =
        switch (input.get("form").asText()) {
          case "seed" -> ManagedObjects.forSeed(name);
          case "shoot" -> ManagedObjects.forShoot(name, input.get("origin").asText());
          default ->
              input.path("prefix").asBoolean()
                  ? ManagedObjects.named(name)
                  : ManagedObjects.named(name).withoutSecretPrefix();
        };
    if (!input.path("class").asText().isEmpty()) {
      objects = objects.withClass(input.get("class").asText());
    }
    if (input.has("keepObjects")) {
      objects = objects.withKeepObjects(input.get("keepObjects").asBoolean());
    }
    if (input.has("forceOverwriteAnnotations")) {
      objects =
          objects.withForceOverwriteAnnotations(input.get("forceOverwriteAnnotations").asBoolean());
    }
    for (var label : input.path("labels").properties()) {
      objects = objects.withLabel(label.getKey(), label.getValue().asText());
    }
    for (var label : input.path("injectLabels").properties()) {
      objects = objects.withInjectedLabel(label.getKey(), label.getValue().asText());
    }
    for (var value : input.path("data").properties()) {
      objects =
          objects.withData(value.getKey(), Base64.getDecoder().decode(value.getValue().asText()));
    }
    return objects;
  }

  private static JsonNode cutDown(ApiObject object) {
    ObjectNode json = object.json().remove(List.of("apiVersion", "kind"));
    json.withObjectProperty("metadata").retain("name", "namespace", "labels", "annotations");
    return json;
  }

  private AnyObject admission(String kind, String spec) {
    ObjectNode json =
        named(seed.namespace())
            .put("apiVersion", "admissionregistration.k8s.io/v1")
            .put("kind", kind);
    json.set("spec", Json.read(spec, JsonNode.class));
    return admin.create(AnyObject.of(json));
  }

  private ManagedResource web() {
    return admin.get(KIND, new ObjectKey(seed.namespace(), "web")).orElseThrow();
  }

  private List<Secret> secrets() {
    return admin
        .list(Source.all(Secret.class).in(seed.namespace()))
        .filter(secret -> secret.getMetadata().getName().startsWith("managedresource-"))
        .toList();
  }

  private void report(Condition... conditions) {
    ManagedResource resource = web();
    admin
        .writer(resource)
        .editStatusJson(
            Writer.Guard.VERSION,
            status -> {
              status.put("observedGeneration", resource.generation());
              Stream.of(conditions).forEach(each -> each.storeIn(status, Instant.now()));
            });
  }

  /** The requests since the last call, as method and resource. */
  private List<String> newRequests() {
    List<ApiRequest> all = seed.requests();
    List<ApiRequest> fresh = all.subList(requestsSeen, all.size());
    requestsSeen = all.size();
    return fresh.stream().map(ManagedResourcesTest::summary).toList();
  }

  private static boolean is(ApiRequest request, String summary) {
    return summary(request).equals(summary);
  }

  private static String summary(ApiRequest request) {
    return request.method() + " " + request.path().replaceAll(".*/namespaces/[^/]+/(\\w+).*", "$1");
  }

  private static String secretNameOf(ManagedObjects objects) {
    return objects.secrets("any").get(0).getMetadata().getName();
  }

  private static ObjectNode named(String name) {
    ObjectNode json = Json.object();
    json.putObject("metadata").put("name", name);
    return json;
  }

  private static Condition condition(String type, String status, String reason) {
    return Condition.of(type, new ConditionStatus(status), reason, "about " + reason);
  }
}
