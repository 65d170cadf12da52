package dev.trowel.webhook;

import static dev.trowel.webhook.AcmeEnsurer.API_SERVER;
import static dev.trowel.webhook.AcmeEnsurer.NODE;
import static dev.trowel.webhook.AcmeEnsurer.parse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.kinds.OperatingSystemConfig;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.time.Duration;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** The Ensurer behind a real API server, which applies its patches and its selectors. */
@WithSeed
class ControlPlaneServerTest {
  @Test
  void storedObjectsHaveOnlyTheIntendedChangesAndASecondWriteChangesNothing(TestSeed seed) {
    seed.serve(Webhooks.controlPlane("acme", new AcmeEnsurer()));

    check(seed, Deployment.class, API_SERVER, ControlPlaneWebhookTest::ensuredApiServer);
    // Gardener's CRD requires each inline file to name its encoding, even the empty one.
    String valid = NODE.replace("inline: {data:", "inline: {encoding: '', data:");
    JsonNode node =
        check(seed, OperatingSystemConfig.class, valid, ControlPlaneWebhookTest::ensuredNode);

    // The server itself drops the fields that a schema lacks, but the kit's own CRD accepts any.
    if (System.getProperty("trowel.crds", "").isEmpty()) {
      assertThat(node.findValues("later")).hasSameSizeAs(parse(NODE).findValues("later"));
    }
  }

  @Test
  void theEnsurerOfAnExtensionSeesTheShootsThatUseItWhateverTheirProvider(TestSeed seed) {
    seed.labelNamespace(
        Map.of("shoot.gardener.cloud/provider", "aws", "extensions.gardener.cloud/audit", "true"));
    seed.serve(Webhooks.extension("audit", new AcmeEnsurer()));

    check(seed, Deployment.class, API_SERVER, ControlPlaneWebhookTest::ensuredApiServer);

    seed.labelNamespace(Map.of("extensions.gardener.cloud/audit", "false"));
    String path = ResourceKind.of(Deployment.class).path(seed.namespace()) + "/kube-apiserver";
    Awaitility.await()
        .atMost(Duration.ofSeconds(30))
        .until(
            () ->
                send(seed, "PUT", path + "?dryRun=All", parse(API_SERVER))
                    .path("spec")
                    .toString()
                    .contains("--cloud-config"));
  }

  private static JsonNode check(
      TestSeed seed,
      Class<? extends HasMetadata> type,
      String yaml,
      UnaryOperator<ObjectNode> intended) {
    String path = ResourceKind.of(type).path(seed.namespace());
    // Without the label the webhook is not called, which shows what the server alone makes of it.
    ObjectNode unlabelled = parse(yaml);
    unlabelled.withObject("/metadata").remove("labels");
    ObjectNode untouched = send(seed, "POST", path + "?dryRun=All", unlabelled);

    ObjectNode stored = send(seed, "POST", path, parse(yaml));
    assertThat(stored.path("spec")).isEqualTo(intended.apply(untouched).path("spec"));

    String own = path + "/" + stored.at("/metadata/name").asText();
    assertThat((JsonNode) send(seed, "PUT", own, stored)).isEqualTo(stored);
    ObjectNode asGardenerSendsIt = stored.deepCopy().set("spec", parse(yaml).path("spec"));
    ObjectNode again = send(seed, "PUT", own, asGardenerSendsIt);
    assertThat(again.path("spec")).isEqualTo(stored.path("spec"));
    assertThat(again.at("/metadata/generation").asInt()).isEqualTo(1);
    return stored;
  }

  private static ObjectNode send(TestSeed seed, String method, String path, ObjectNode object) {
    return Json.read(seed.client().raw(path, method, object.toString()), ObjectNode.class);
  }
}
