package dev.trowel.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.testkit.MutatorContract;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WebhookCall;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the test kit offers for webhooks. */
class TestKitTest {
  private static final String MAP = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}";
  private static final String POD =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: p, labels: {a: b}}
      spec:
        containers:
        - {name: main, args: [--a, --b], env: [{name: X, value: x}], resources: {limits: {cpu: "1"}}}
        - {name: sidecar, image: old}
      """;

  private static final Webhook REGION =
      Webhooks.mutating(
          "region",
          ConfigMap.class,
          (map, old, context) ->
              map.setData(
                  Map.of(
                      "region", context.cluster().json().at("/spec/shoot/spec/region").asText())));

  private static final Webhook REFUSING =
      Webhooks.validating(
          "refusing",
          ConfigMap.class,
          (map, old) -> {
            throw new ExtensionException(old == null ? "no new ones" : "no changes");
          });

  @Test
  @WithSeed
  void theServerCallsAWebhookForTheTestsNamespaceUntilItIsStopped(TestSeed seed) {
    String neighbour = seed.anotherShoot().namespace();
    seed.serve(REGION, REFUSING.withObjectLabels(Map.of("name", "refused")));

    assertThat(create(seed.client(), seed.namespace(), "a")).containsEntry("region", "region-1");
    assertThat(create(seed.client(), neighbour, "a")).isEmpty();
    assertThatThrownBy(() -> create(seed.client(), seed.namespace(), "refused"))
        .hasMessageContaining("no new ones");

    seed.stop();
    assertThat(create(seed.client(), seed.namespace(), "refused")).isEmpty();
  }

  @Test
  @WithSeed
  void theNamespaceGetsGardenersLabelsUnlessTheTestHasChosenOthers(TestSeed seed) {
    seed.labelNamespace(Map.of("seed.gardener.cloud/provider", "other"));
    seed.serve(
        REGION.withNamespaceLabels(Map.of("shoot.gardener.cloud/provider", "acme")),
        REFUSING.withNamespaceLabels(Map.of("seed.gardener.cloud/provider", "acme")),
        REFUSING.withName("own").withNamespaceLabels(Map.of("example.com/own", "true")));

    assertThat(create(seed.client(), seed.namespace(), "a")).containsKey("region");
  }

  @Test
  @WithSeed
  void aShootsWebhookIsCalledByTheShootAlone(TestSeed seed) {
    seed.serve(
        REGION
            .withTarget(Webhook.Target.SHOOT)
            .withObjectLabels(Map.of("name", "a"))
            .withNamespaceLabels(Map.of("gardener.cloud/purpose", "kube-system")));

    assertThat(create(seed.shoot().client(), "kube-system", "a")).containsKey("region");
    assertThat(create(seed.client(), seed.namespace(), "a")).isEmpty();
  }

  @Test
  @WithSeed
  void theShippedRegistrationIsUsedAndAFailedCallFailsTheWrite(TestSeed seed) {
    seed.serve(REGION.withFailurePolicy(Webhook.FailurePolicy.IGNORE));

    var configurations = seed.client().admissionRegistration().v1().mutatingWebhookConfigurations();
    assertThat(configurations.list().getItems())
        .flatExtracting(configuration -> configuration.getWebhooks())
        .filteredOn(entry -> entry.getName().matches("region.test-.*.extensions.gardener.cloud"))
        .singleElement()
        .satisfies(entry -> assertThat(entry.getFailurePolicy()).isEqualTo("Fail"));
    assertThat(seed.requests()).isEmpty();
  }

  @Test
  void aDirectCallGivesTheObjectOrTheRefusal() {
    WebhookCall call = WebhookCall.to(REGION).withCluster("spec: {shoot: {spec: {region: north}}}");
    assertThat(call.create(MAP).object(ConfigMap.class).getData()).containsEntry("region", "north");

    WebhookCall.Answer refusal = WebhookCall.to(REFUSING).update(MAP, MAP);
    assertThat(List.of(refusal.allowed(), refusal.code(), refusal.message()))
        .containsExactly(false, 403, "no changes");
    assertThatThrownBy(refusal::json).hasMessageContaining("no changes");
  }

  @Test
  void aSoundMutatorKeepsTheContract() {
    assertThat(
            faultsOf(
                changing(
                    main -> {
                      main.getArgs().remove("--a");
                      main.getArgs().add("--a");
                      main.getEnv().clear();
                    })))
        .isEmpty();
  }

  @Test
  void theContractNoticesSamplesThatAreIgnored() {
    assertThat(faultsOf(changing(main -> {}))).singleElement().asString().contains("changes none");
  }

  @Test
  void theContractNoticesAFlagThatIsAddedEachTime() {
    assertThat(faultsOf(changing(main -> main.getArgs().add("--c"))))
        .first()
        .asString()
        .contains("is not idempotent for Pod p", "/args/3");
  }

  @Test
  void theContractNoticesFlagsThatChangePlaces() {
    assertThat(faultsOf(changing(main -> Collections.reverse(main.getArgs()))))
        .singleElement()
        .asString()
        .contains("has no stable result");
  }

  @Test
  void theContractNoticesAnItemThatIsBuiltAnewFromItsKnownFields() {
    Webhook rebuilding =
        Webhooks.editing(
            "rebuilding",
            Pod.class,
            (draft, old, context) -> {
              ObjectNode sidecar = (ObjectNode) draft.json().at("/spec/containers/1");
              sidecar.retain("name").put("image", "new");
            });

    assertThat(faultsOf(rebuilding))
        .singleElement()
        .asString()
        .contains("drops unknown fields", "/spec/containers/sidecar");
  }

  private static Webhook changing(Consumer<Container> change) {
    return Webhooks.mutating(
        "sample", Pod.class, (pod, old) -> change.accept(pod.getSpec().getContainers().get(0)));
  }

  private static List<String> faultsOf(Webhook webhook) {
    MutatorContract contract =
        new MutatorContract() {
          @Override
          protected Webhook webhook() {
            return webhook;
          }

          @Override
          protected List<String> samples() {
            return List.of(POD);
          }
        };
    return Stream.<Runnable>of(
            contract::changesASample,
            contract::isIdempotent,
            contract::keepsItsOrder,
            contract::keepsUnknownFields)
        .flatMap(check -> Stream.ofNullable(catchThrowable(check::run)))
        .map(Throwable::getMessage)
        .toList();
  }

  private static Map<String, String> create(
      KubernetesClient client, String namespace, String name) {
    ConfigMap map =
        new ConfigMapBuilder()
            .withNewMetadata()
            .withName(name)
            .addToLabels("name", name)
            .endMetadata()
            .build();
    return client.configMaps().inNamespace(namespace).resource(map).create().getData();
  }
}
