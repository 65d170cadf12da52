package dev.trowel.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.Events;
import dev.trowel.core.client.ObjectGoneException;
import dev.trowel.core.client.Source;
import dev.trowel.core.client.Writer;
import dev.trowel.core.error.WaitTimeoutException;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@WithSeed
class ApiClientTest {
  private static final ResourceKind<ConfigMap> MAPS = ResourceKind.of(ConfigMap.class);
  private static final Duration NEVER = Duration.ofHours(1);

  private TestSeed seed;
  private ApiClient api;
  private ObjectKey key;

  @BeforeEach
  void connect(TestSeed given) {
    seed = given;
    seed.install(Gadget.class);
    api = ApiClient.of(seed.client());
    key = new ObjectKey(seed.namespace(), "a");
  }

  @Test
  void objectsAreReadAsAClassOrAsJson() {
    Gadget.create(seed, "a", "{size: 1, parts: [{name: x}]}");
    Gadget.create(seed, "b", "{size: 2}");

    assertThat(api.get(Gadget.class, key).orElseThrow().getSpec().size()).isEqualTo(1);
    assertThat(stored().field(String.class, "spec", "parts", "0", "name")).contains("x");
    assertThat(api.list(Source.all(Gadget.class).in(seed.namespace()).paged(1)))
        .map(gadget -> gadget.getSpec().size())
        .containsExactly(1, 2);
    assertThat(api.get(Gadget.class, new ObjectKey(seed.namespace(), "c"))).isEmpty();
  }

  @Test
  void aDryRunSendsNoWriteThatIsCarriedOut() {
    AnyObject created = Gadget.create(seed, "a", "{size: 1}");
    ResourceKind<Gadget> kind = ResourceKind.of(Gadget.class);
    ObjectNode other = created.json();
    other.putObject("metadata").put("name", "b");
    ApiClient trial = api.dryRun();

    trial.send("POST", kind.path(seed.namespace()), "application/json", other.toString());
    trial.send(
        "PATCH",
        kind.path(key) + "?pretty=true",
        "application/merge-patch+json",
        "{\"spec\":{\"size\":2}}");
    trial.send("DELETE", kind.path(key), "application/json", null);
    trial.send("DELETE", kind.path(key), "application/json", "{\"gracePeriodSeconds\":0}");

    assertThat(api.list(Source.all(kind.untyped()).in(seed.namespace())))
        .map(AnyObject::resourceVersion)
        .containsExactly(created.resourceVersion());
    assertThatThrownBy(
            () -> trial.send("POST", "/api/v1/namespaces/a/pods/b/proxy/c", "text/plain", "d"))
        .hasMessageContaining("has no dry run");
  }

  @Test
  void eachFurtherSelectorNarrowsASource() {
    Map.of("a", "{x: '1', z: '2'}", "b", "{z: '2'}")
        .forEach(
            (name, labels) ->
                Gadget.patch(
                    seed, Gadget.create(seed, name, "{}"), "metadata: {labels: " + labels + "}"));
    Source<AnyObject> all = Source.all(Gadget.class).in(seed.namespace()).untyped();
    Source<AnyObject> named =
        all.where("metadata.name", "b").where("metadata.namespace", seed.namespace());

    assertThat(api.list(all.labelled("x=1").labelled("z=2").labelled("")))
        .map(AnyObject::name)
        .containsExactly("a");
    assertThat(api.list(named)).map(AnyObject::name).containsExactly("b");
    assertThat(named.access()).isEqualTo(all.access().named("b"));
  }

  @Test
  void anObjectThatDoesNotFitIsNamedWithItsFieldAndNotItsValue() {
    Gadget.create(seed, "a", "{size: hunter22}");

    assertThatThrownBy(() -> api.get(Gadget.class, key))
        .hasMessageContainingAll("Gadget " + key, "spec.size")
        .hasMessageNotContaining("hunter22");
  }

  @Test
  void anEditKeepsUnknownFieldsAndAnotherWritersChange() {
    AnyObject created = Gadget.create(seed, "a", "{size: 1, colour: red}");
    Writer<Gadget> writer = api.writer(api.get(Gadget.class, key).orElseThrow());
    Gadget.patch(seed, created, "spec: {size: 10}");

    writer.edit(Writer.Part.MAIN, it -> it.setSpec(new Gadget.Spec(it.getSpec().size() + 1, null)));

    assertThat(stored().json().get("spec")).isEqualTo(Gadget.yaml("{size: 11, colour: red}"));
  }

  @Test
  void anEditOfAListKeepsTheUnknownFieldsOfItsElements() {
    Gadget.create(
        seed,
        "a",
        "{size: 1, parts: [{name: x, count: 1, u: 1}, {name: w, count: 1, u: 2}, {name: z, count:"
            + " 1, u: 3}]}");
    List<Gadget.Part> parts =
        List.of(new Gadget.Part("v", 1), new Gadget.Part("z", 2), new Gadget.Part("x", 1));

    api.writer(api.get(Gadget.class, key).orElseThrow())
        .edit(Writer.Part.MAIN, it -> it.setSpec(new Gadget.Spec(1, parts)));

    assertThat(stored().json().get("spec"))
        .isEqualTo(
            Gadget.yaml(
                "{size: 1, parts: [{name: v, count: 1}, {name: z, count: 2, u: 3}, {name: x, count:"
                    + " 1, u: 1}]}"));
  }

  @Test
  void anEditIsRefusedIfNothingTellsWhichElementHasTheUnknownFields() {
    AnyObject created =
        Gadget.create(seed, "a", "{size: 1, parts: [{count: 1, u: 1}, {count: 2}]}");
    Writer<Gadget> writer = api.writer(api.get(Gadget.class, key).orElseThrow());
    Gadget.Spec wanted = new Gadget.Spec(1, List.of(new Gadget.Part(null, 5)));

    assertThatThrownBy(() -> writer.edit(Writer.Part.MAIN, it -> it.setSpec(wanted)))
        .hasMessageContainingAll("parts", "editJson");
    assertThat(stored().resourceVersion()).isEqualTo(created.resourceVersion());
  }

  @Test
  void createOrPatchStartsOverWhenAnotherWriterCreatesChangesOrDeletes() {
    assertThat(racing("POST", () -> put(api, "theirs", "1"), "1"))
        .isEqualTo(Map.of("theirs", "1", "ours", "1"));
    assertThat(racing("PATCH", () -> put(api, "theirs", "2"), "2"))
        .isEqualTo(Map.of("theirs", "2", "ours", "2"));
    assertThat(racing("PATCH", () -> api.delete(api.get(MAPS, key).orElseThrow()), "3"))
        .isEqualTo(Map.of("ours", "3"));
  }

  @Test
  void createOrPatchSendsNothingIfNothingChanges() {
    put(api, "k", "v");

    try (KubernetesClient client = seed.faults().newClient(LocalApiServer.shared())) {
      put(ApiClient.of(client), "k", "v");
    }

    assertThat(seed.requests()).map(ApiRequest::method).containsExactly("GET");
  }

  @Test
  void applyRemovesItsOwnFieldsAndTakesAnothersOnlyByForce() {
    ApiClient ours = api.managedBy("ours");
    ours.apply(manifest("{a: '1', b: '1'}"), false);
    api.managedBy("theirs").apply(manifest("{c: '1'}"), false);

    assertThatThrownBy(() -> ours.apply(manifest("{a: '1', c: '2'}"), false))
        .matches(ApiFailure.CONFLICT::is);
    ours.apply(manifest("{a: '1', c: '2'}"), true);

    assertThat(api.get(MAPS, key).orElseThrow().getData()).isEqualTo(Map.of("a", "1", "c", "2"));
    assertThatThrownBy(() -> api.apply(manifest("{}"), true)).hasMessageContaining("managedBy");
  }

  @Test
  void aNamesakeIsNeitherDeletedNorWritten() {
    AnyObject first = Gadget.create(seed, "a", "{size: 1}");
    assertThat(api.delete(first)).isTrue();
    assertThat(api.delete(first)).isFalse();
    AnyObject recreated = Gadget.create(seed, "a", "{size: 2}");

    assertThat(api.delete(first)).isFalse();
    assertThatThrownBy(() -> api.writer(first).setAnnotation("k", "v"))
        .isInstanceOf(ObjectGoneException.class);

    assertThat(stored()).isEqualTo(recreated);
  }

  @Test
  void aDeletionIsRepeatedAfterAConflictAndFailsIfThatLasts() {
    try (KubernetesClient client = seed.faults().newClient(LocalApiServer.shared())) {
      ApiClient disturbed = ApiClient.of(client);
      ConfigMap first = put(api, "k", "v");
      seed.faults().injectAt(1, Fault.CONFLICT, ApiRequest::isWrite);

      assertThat(disturbed.delete(first)).isTrue();
      assertThat(api.get(MAPS, key)).isEmpty();
      assertThat(seed.requests()).filteredOn(ApiRequest::isWrite).hasSize(2);

      ConfigMap second = put(api, "k", "v");
      seed.faults().inject(Fault.CONFLICT, ApiRequest::isWrite);

      assertThatThrownBy(() -> disturbed.delete(second)).matches(ApiFailure.CONFLICT::is);
      second.getMetadata().setUid(null);
      assertThatThrownBy(() -> disturbed.delete(second)).matches(ApiFailure.CONFLICT::is);
    }
  }

  @Test
  void aDryRunChangesNothing() {
    assertThat(put(api.dryRun(), "k", "1").getData()).containsEntry("k", "1");
    assertThat(api.get(MAPS, key)).isEmpty();
    ConfigMap present = put(api, "k", "1");

    put(api.dryRun(), "k", "2");
    api.dryRun().managedBy("ours").apply(manifest("{k: '3'}"), true);
    assertThat(api.dryRun().delete(present)).isTrue();

    assertThat(api.get(MAPS, key)).contains(present);
  }

  @Test
  void aWaitEndsWithItsGoalItsLimitOrAnInterrupt() throws InterruptedException {
    assertThatThrownBy(() -> api.await(MAPS, key, Duration.ZERO, map -> Optional.of("is missing")))
        .isInstanceOfSatisfying(
            WaitTimeoutException.class,
            timeout -> assertThat(timeout.reason()).isEqualTo("ConfigMap " + key + " is missing"))
        .hasMessage("timed out: ConfigMap " + key + " is missing");
    assertThatThrownBy(
            () ->
                api.await(
                    MAPS,
                    key,
                    NEVER,
                    map -> {
                      Thread.currentThread().interrupt();
                      return Optional.of("is missing");
                    }))
        .isInstanceOf(InterruptedException.class);

    List<Boolean> seen = new CopyOnWriteArrayList<>();
    api.await(
        MAPS,
        key,
        NEVER,
        map -> {
          seen.add(map.isPresent());
          put(api, "k", "v");
          return map.isPresent() ? Optional.empty() : Optional.of("is missing");
        });
    assertThat(seen).containsExactly(false, true);
  }

  @Test
  void aRepeatedEventIsCountedAndALongOneCut() {
    Gadget.create(seed, "a", "{size: 1}");
    Gadget gadget = api.get(Gadget.class, key).orElseThrow();
    Events events = Events.of(api, "gadget", Clock.systemUTC());

    for (int i = 0; i < 3; i++) {
      events.normal(gadget, "Sized", "it is 1");
    }
    events.warning(gadget, "Long", "é".repeat(600));

    ResourceKind<AnyObject> kind = api.discover("events.k8s.io/v1", "Event").orElseThrow();
    assertThat(api.list(Source.all(kind).in(seed.namespace())))
        .map(AnyObject::json)
        .allMatch(event -> event.at("/regarding/kind").asText().equals("Gadget"))
        .map(event -> event.at("/series/count").asInt(1) + " " + event.path("note").asText())
        .containsExactlyInAnyOrder("3 it is 1", "1 " + "é".repeat(512));
  }

  @Test
  void discoveryFindsWhatTheServerServes() {
    assertThat(api.discover("v1", "Namespace").map(ResourceKind::namespaced)).contains(false);
    assertThat(api.discoverInGroup("apps", "Deployment").map(kind -> kind.path("n")))
        .contains("/apis/apps/v1/namespaces/n/deployments");
    assertThat(api.discover("v1", "Gadget")).isEmpty();
    assertThat(api.discoverInGroup("absent.example.com", "Gadget")).isEmpty();
    assertThatThrownBy(() -> api.discover("../v1", "Gadget")).hasMessageContaining("apiVersion");
  }

  private Map<String, String> racing(String method, Runnable otherWriter, String value) {
    seed.faults().beforeNext(request -> request.method().equals(method), otherWriter);
    try (KubernetesClient client = seed.faults().newClient(LocalApiServer.shared())) {
      return put(ApiClient.of(client), "ours", value).getData();
    }
  }

  private ConfigMap put(ApiClient client, String name, String value) {
    return client.createOrPatch(MAPS, key, map -> map.withObjectProperty("data").put(name, value));
  }

  private AnyObject manifest(String data) {
    return AnyObject.of(
        Gadget.yaml(
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: %s}, data: %s}"
                .formatted(seed.namespace(), data)));
  }

  private AnyObject stored() {
    return api.get(Gadget.KIND.untyped(), key).orElseThrow();
  }
}
