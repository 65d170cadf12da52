package dev.trowel.components.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.trowel.components.RecordedAnswers;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.json.Json;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

@WithSeed
class SecretsAnswersTest {

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForCaSecrets() throws IOException {
    return answers(
        "caSecret",
        (input, output) -> {
          CaSpec spec =
              CaSpec.named(input.path("name").asText())
                  .commonName(input.path("commonName").asText())
                  .organization(texts(input.path("organization")))
                  .persist(input.path("persist").asBoolean());
          if (input.has("validitySeconds")) {
            spec = spec.validity(Duration.ofSeconds(input.path("validitySeconds").asLong()));
          }
          assertNameAndLabels(
              identity(input).forCa(spec, input.path("rotationTime").asLong()), output);
        });
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForBundles() throws IOException {
    return answers(
        "bundleSecret",
        (input, output) ->
            assertNameAndLabels(
                identity(input)
                    .forBundle(
                        input.path("ca").asText(),
                        texts(input.path("pems")).stream()
                            .map(pem -> pem.getBytes(UTF_8))
                            .toList()),
                output));
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForNamesOfCertificates() throws IOException {
    return answers(
        "signedName",
        (input, output) -> {
          Labels labels =
              new Labels(Map.of())
                  .with(Labels.NAME, input.path("name").asText())
                  .with(Labels.CONFIG, input.path("configChecksum").asText())
                  .signedBy(
                      Maps.transformValues(
                          map(input.path("signerData")), Base64.getDecoder()::decode))
                  .rotatedAt(input.path("rotationTime").asLong());
          assertThat(labels.secretName()).isEqualTo(output.path("name").asText());
          assertThat(labels.get(Labels.SIGNER)).isEqualTo(output.path("signerChecksum").asText());
        });
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForRenewal() throws IOException {
    return answers(
        "renewal",
        (input, output) ->
            assertThat(
                    Renewal.due(
                            new Labels(map(input.path("labels"))),
                            Instant.ofEpochSecond(input.path("now").asLong()))
                        .isPresent())
                .isEqualTo(output.required("renew").asBoolean()));
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForCaRotation(TestSeed seed) throws IOException {
    ApiClient client = ApiClient.of(seed.client());
    return answers(
        "caRotation",
        (input, output) -> {
          SecretsManager.Builder passes =
              SecretsManager.builder(client, seed.namespace(), input.path("identity").asText())
                  .keys(Fixtures::key);
          Supplier<List<Secret>> secrets =
              () ->
                  client
                      .list(
                          Source.all(Secret.class)
                              .in(seed.namespace())
                              .labelled(identity(input).selector()))
                      .toList();
          passes.open().cleanUp(); // An earlier line may have had this identity.
          List<Map<String, Object>> results = new ArrayList<>();
          for (JsonNode pass : input.path("passes")) {
            passes
                .rotation(Fixtures.rotation(pass))
                .clock(Clock.fixed(Instant.parse(pass.path("now").asText()), ZoneOffset.UTC));
            results.add(run(passes.open(), input, pass.path("cleanup").asBoolean(), secrets));
          }
          assertThat(Json.tree(results)).isEqualTo(withoutRevivedCa(input, output));
        });
  }

  /**
   * If the cleanup in Completing is missed, Gardener trusts the old CA again in Completed and signs
   * with it. Here Completed gives what Completing gave, and cleans up.
   */
  private static JsonNode withoutRevivedCa(JsonNode input, JsonNode output) {
    JsonNode passes = output.path("passes").deepCopy();
    for (int i = 1; i < passes.size(); i++) {
      if (input.path("passes").path(i).path("phase").asText().equals("Completed")
          && passes.get(i).path("bundle").size() > 1) {
        ObjectNode revived = (ObjectNode) passes.get(i);
        JsonNode completing = passes.get(i - 1);
        revived.set("bundle", completing.path("bundle"));
        revived.set("cas", completing.path("bundle"));
        revived.set("signers", completing.path("signers"));
        revived.putArray("issued");
        revived.put("secrets", 2 + input.path("certificates").size());
      }
    }
    return passes;
  }

  private static Map<String, Object> run(
      SecretsManager manager, JsonNode input, boolean cleanUp, Supplier<List<Secret>> secrets) {
    List<String> before = secrets.get().stream().map(each -> each.getMetadata().getName()).toList();
    String caName = input.path("ca").asText();
    CertificateAuthority ca = manager.ca(CaSpec.named(caName));
    List<String> issued = new ArrayList<>();
    Map<String, String> signers = new HashMap<>();
    for (JsonNode wanted : input.path("certificates")) {
      CertificateSpec spec = spec(wanted, caName);
      SignedCertificate certificate = manager.certificate(spec);
      signers.put(spec.name(), Fixtures.issuer(certificate));
      if (!before.contains(certificate.secretName())) {
        issued.add(spec.name());
      }
    }
    if (cleanUp) {
      manager.cleanUp();
    }
    List<Stored> after = secrets.get().stream().map(Stored::new).toList();
    return Map.of(
        "bundle",
        Fixtures.certificates(ca.bundle()).stream().map(Fixtures::subject).toList(),
        "cas",
        after.stream()
            .filter(each -> each.labels().get("name").equals(caName))
            .map(Stored::name)
            .sorted()
            .toList(),
        "issued",
        issued,
        "secrets",
        after.size(),
        "signers",
        signers);
  }

  private static CertificateSpec spec(JsonNode wanted, String ca) {
    String name = wanted.path("name").asText();
    CertificateSpec spec =
        switch (wanted.path("type").asText()) {
          case "server" -> CertificateSpec.server(name, ca);
          case "client" -> CertificateSpec.client(name, ca);
          default -> CertificateSpec.serverAndClient(name, ca);
        };
    return wanted.has("signer")
        ? spec.signedBy(
            CertificateSpec.Signer.valueOf(wanted.path("signer").asText().toUpperCase(Locale.ROOT)))
        : spec;
  }

  private static void assertNameAndLabels(Labels labels, JsonNode output) {
    assertThat(labels.values()).isEqualTo(map(output.path("labels")));
    assertThat(labels.secretName()).isEqualTo(output.path("name").asText());
  }

  private static Labels identity(JsonNode input) {
    return Labels.ofIdentity(input.path("identity").asText());
  }

  private static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  private static Map<String, String> map(JsonNode object) {
    Map<String, String> values = new HashMap<>();
    object.properties().forEach(field -> values.put(field.getKey(), field.getValue().asText()));
    return values;
  }

  private static Stream<DynamicTest> answers(String function, BiConsumer<JsonNode, JsonNode> check)
      throws IOException {
    return RecordedAnswers.of("components.jsonl", function, check);
  }
}
