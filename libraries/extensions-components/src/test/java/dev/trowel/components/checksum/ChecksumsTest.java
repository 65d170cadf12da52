package dev.trowel.components.checksum;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.components.RecordedAnswers;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class ChecksumsTest {
  private static final KubernetesSerialization FABRIC8 = new KubernetesSerialization();

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForSecrets() throws IOException {
    return RecordedAnswers.of(
        "webhook-helpers.jsonl",
        "SecretChecksum",
        (input, output) ->
            assertThat(Checksums.of(FABRIC8.convertValue(input, Secret.class)))
                .isEqualTo(output.asText()));
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForConfigMaps() throws IOException {
    return RecordedAnswers.of(
        "webhook-helpers.jsonl",
        "ConfigMapChecksum",
        (input, output) ->
            assertThat(Checksums.of(FABRIC8.convertValue(input, ConfigMap.class)))
                .isEqualTo(output.asText()));
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForUniqueObjects() throws IOException {
    return RecordedAnswers.of(
        "components.jsonl",
        "unique",
        (input, output) -> {
          JsonNode object = input.get("object");
          HasMetadata unique =
              object.get("kind").asText().equals("Secret")
                  ? Unique.of(FABRIC8.convertValue(object, Secret.class))
                  : Unique.of(FABRIC8.convertValue(object, ConfigMap.class));
          assertThat((JsonNode) ((ObjectNode) Json.tree(unique)).retain("immutable", "metadata"))
              .isEqualTo(output);
        });
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForReferences() throws IOException {
    return RecordedAnswers.of(
        "components.jsonl",
        "references",
        (input, output) ->
            assertThat((JsonNode) References.annotated(AnyObject.of(input.get("object"))).json())
                .isEqualTo(output.get("object")));
  }

  @Test
  void aChecksumIsThatOfGosJson() {
    ConfigMap map = aConfigMap("config", Map.of("b", "<&>\u2028\u001f\n", "a", "é\"\\/"));

    assertThat(Checksums.annotation(map))
        .isEqualTo(
            Map.of(
                "checksum/configmap-config",
                Checksums.sha256(
                    "{\"a\":\"é\\\"\\\\/\",\"b\":\"\\u003c\\u0026\\u003e\\u2028\\u001f\\n\"}")));
    assertThat(Checksums.of(aConfigMap("empty", Map.of()))).isEqualTo(Checksums.sha256("null"));
  }

  @Test
  void aSecretCountsAsTheServerWouldStoreIt() {
    Secret written = aSecret().addToData("a", "b2xk").addToStringData("a", "new").build();
    Secret stored = aSecret().addToData("a", "bmV3").build();

    assertThat(Checksums.annotation(written))
        .isEqualTo(Map.of("checksum/secret-login", Checksums.sha256("{\"a\":\"bmV3\"}")));
    assertThat(Unique.of(written).getMetadata()).isEqualTo(Unique.of(stored).getMetadata());
  }

  @Test
  void aValueThatIsNotBase64IsNamedAndNotShown() {
    assertThatThrownBy(() -> Unique.of(aSecret().addToData("password", "hunter2!").build()))
        .hasMessage("Secret login: the value of password is not base64")
        .hasNoCause();
  }

  @Test
  void aUniqueCopyIsNamedAfterItsValuesInTheOrderOfTheirKeys() {
    ConfigMap original = aConfigMap("config-", Map.of("b", "1", "a", "2"));

    ConfigMap unique = Unique.of(original);

    String digest = Checksums.sha256(Checksums.sha256("2") + Checksums.sha256("1"));
    assertThat(unique.getMetadata().getName()).isEqualTo("config-" + digest.substring(0, 8));
    assertThat(unique.getMetadata().getLabels()).isEqualTo(Map.of(Unique.LABEL, "true"));
    assertThat(unique.getImmutable()).isTrue();
    assertThat(original).isEqualTo(aConfigMap("config-", Map.of("b", "1", "a", "2")));
  }

  @Test
  void aWorkloadListsWhatItsInitContainersUseInPlaceOfWhatItListed() {
    Deployment original =
        FABRIC8.unmarshal(
            """
            metadata:
              name: web
              annotations: {note: kept, reference.resources.gardener.cloud/secret-0: stale}
            spec:
              template:
                spec:
                  imagePullSecrets: [{name: pull}]
                  initContainers: [{name: init, envFrom: [{configMapRef: {name: setup}}]}]
            """,
            Deployment.class);

    Deployment annotated = References.annotated(original);

    Map<String, String> references =
        Map.of(key("secret", "pull"), "pull", key("configmap", "setup"), "setup");
    assertThat(annotated.getSpec().getTemplate().getMetadata().getAnnotations())
        .isEqualTo(references);
    assertThat(annotated.getMetadata().getAnnotations())
        .hasSize(3)
        .containsAllEntriesOf(references)
        .containsKey("note");
    assertThat(original.getMetadata().getAnnotations()).containsValue("stale");
  }

  @Test
  void aPrometheusRefersToWhatItUsesAndKeepsWhatItsAuthorWrote() {
    ObjectNode prometheus =
        Json.read(
            """
            {"apiVersion": "monitoring.coreos.com/v1", "kind": "Prometheus",
             "metadata": {"name": "audit", "annotations": {"%s": "named"}},
             "spec": {
               "volumes": [{"configMap": {"name": "helper"}}],
               "containers": [{"envFrom": [{"secretRef": {"name": "env"}}]}],
               "secrets": ["listed"],
               "remoteWrite": [
                 {"basicAuth": {"username": {"name": "user"}, "password": {"name": "password"}}}]}}
            """
                .formatted(key("configmap", "named")),
            ObjectNode.class);

    assertThat(References.annotated(AnyObject.of(prometheus)).annotations())
        .containsOnlyKeys(
            key("configmap", "named"),
            key("configmap", "helper"),
            key("secret", "env"),
            key("secret", "listed"),
            key("secret", "user"),
            key("secret", "password"));
  }

  @Test
  void anObjectWithoutAPodCannotRefer() {
    assertThatThrownBy(() -> References.annotated(aSecret().build()))
        .hasMessageStartingWith("Secret login has no pod");
  }

  private static String key(String kind, String name) {
    return "reference.resources.gardener.cloud/%s-%.8s".formatted(kind, Checksums.sha256(name));
  }

  private static SecretBuilder aSecret() {
    return new SecretBuilder().withNewMetadata().withName("login").endMetadata();
  }

  private static ConfigMap aConfigMap(String name, Map<String, String> data) {
    return new ConfigMapBuilder()
        .withNewMetadata()
        .withName(name)
        .endMetadata()
        .withData(data)
        .build();
  }
}
