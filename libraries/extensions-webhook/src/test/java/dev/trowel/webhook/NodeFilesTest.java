package dev.trowel.webhook;

import static dev.trowel.webhook.ReviewJson.creating;
import static dev.trowel.webhook.ReviewJson.json;
import static dev.trowel.webhook.ReviewJson.mutated;
import static dev.trowel.webhook.ReviewJson.response;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Bytes;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** A node's file that an Ensurer changes loses nothing else. */
class NodeFilesTest {
  private static final String KUBELET = "/var/lib/kubelet/config/kubelet";

  @Test
  void textThatTheKubeletWouldReadAsANumberKeepsItsQuotes() {
    for (String text : List.of("1e1_0", "+_1", "0_x1", "0b-1", "1_e_3", "-_.5", "0_o7")) {
      assertThat(edited("a: '" + text + "'\n", config -> config.put("b", 1)))
          .isEqualTo("a: \"" + text + "\"\nb: 1\n");
    }
  }

  @Test
  void commentsStayWithTheirSettings() {
    String before =
        """
        \ufeff# Why so many.
        maxPods: 110
        evictionHard:
          # Measured.
          memory.available: 100Mi # Not less.
          # Goes with its parent.
          removed: 1
        clusterDNS:
        # The first.
        - 10.0.0.10
        motd: "a # b"
        # The end.
        """;

    for (String end : List.of("\n", "\r\n")) {
      assertThat(
              edited(
                  before.replace("\n", end),
                  config ->
                      config.put("maxPods", 64).withObject("/evictionHard").remove("removed")))
          .isEqualTo(
              """
              # The first.
              clusterDNS:
              - 10.0.0.10
              # Goes with its parent.
              evictionHard:
                # Measured.
                # Not less.
                memory.available: 100Mi
              # Why so many.
              maxPods: 64
              motd: 'a # b'
              # The end.
              """);
    }
  }

  @Test
  void anEntryWithoutAValueStays() {
    assertThat(edited("featureGates:\n  A:\n", config -> config.put("maxPods", 64)))
        .isEqualTo("featureGates:\n  A: null\nmaxPods: 64\n");
  }

  @Test
  void aKubeletConfigurationOfAbsurdSizeIsRefused() {
    JsonNode node = node(KUBELET, ("a: [" + "1,".repeat(200_000) + "]").getBytes(UTF_8));

    assertThat(response(kubelet(config -> {}), creating(node)).at("/status/message").asText())
        .endsWith(KUBELET + ": it exceeds the limit of 256 KiB");
  }

  @Test
  void bytesThatAreNotUtf8StayInTheKernelSettings() {
    byte[] before = "# Jürgen's\na = 1\n".getBytes(ISO_8859_1);
    Ensurer ensurer =
        new Ensurer() {
          @Override
          public String kernelSettings(String text, EnsurerContext<String> context) {
            return text + "# 5 €\n";
          }
        };

    JsonNode after =
        mutated(
            Webhooks.controlPlane("acme", ensurer),
            node("/etc/sysctl.d/99-k8s-general.conf", before));

    assertThat(content(after)).isEqualTo(Bytes.concat(before, "# 5 €\n".getBytes(UTF_8)));
  }

  private static String edited(String yaml, Consumer<ObjectNode> edit) {
    return new String(content(mutated(kubelet(edit), node(KUBELET, yaml.getBytes(UTF_8)))), UTF_8);
  }

  private static Webhook kubelet(Consumer<ObjectNode> edit) {
    return Webhooks.controlPlane(
        "acme",
        new Ensurer() {
          @Override
          public void kubeletConfiguration(ObjectNode config, EnsurerContext<ObjectNode> context) {
            edit.accept(config);
          }
        });
  }

  private static JsonNode node(String path, byte[] content) {
    return json(
        """
        {'apiVersion':'extensions.gardener.cloud/v1alpha1','kind':'OperatingSystemConfig',
         'metadata':{'name':'a','namespace':'n'},
         'spec':{'purpose':'reconcile',
           'files':[{'path':'%s','content':{'inline':{'encoding':'b64','data':'%s'}}}]}}
        """
            .formatted(path, Base64.getEncoder().encodeToString(content)));
  }

  private static byte[] content(JsonNode node) {
    return Base64.getDecoder().decode(node.at("/spec/files/0/content/inline/data").asText());
  }
}
