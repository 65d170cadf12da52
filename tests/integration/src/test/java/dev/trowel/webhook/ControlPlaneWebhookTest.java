package dev.trowel.webhook;

import static dev.trowel.webhook.AcmeEnsurer.API_SERVER;
import static dev.trowel.webhook.AcmeEnsurer.KUBELET;
import static dev.trowel.webhook.AcmeEnsurer.NODE;
import static dev.trowel.webhook.AcmeEnsurer.base64;
import static dev.trowel.webhook.AcmeEnsurer.parse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.testkit.MutatorContract;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Objects of the shape that Gardener writes come back with only the intended changes. */
class ControlPlaneWebhookTest extends MutatorContract {
  @Override
  protected Webhook webhook() {
    return Webhooks.controlPlane("acme", new AcmeEnsurer());
  }

  @Override
  protected List<String> samples() {
    return List.of(API_SERVER, NODE);
  }

  @Test
  void anApiServerGetsOnlyTheIntendedChangesAndOnlyOnce() {
    ObjectNode first = call().create(API_SERVER).json();

    assertThat(first.path("spec")).isEqualTo(ensuredApiServer(parse(API_SERVER)).path("spec"));
    assertThat(call().update(first.toString(), first.toString()).patch()).isEmpty();
  }

  @Test
  void aNodeGetsOnlyTheIntendedChangesAndOnlyOnce() {
    ObjectNode first = call().create(NODE).json();

    assertThat(first.path("spec")).isEqualTo(ensuredNode(parse(NODE)).path("spec"));
    assertThat(call().update(first.toString(), first.toString()).patch()).isEmpty();
  }

  static ObjectNode ensuredApiServer(ObjectNode original) {
    ObjectNode expected = original.deepCopy();
    ObjectNode server = (ObjectNode) expected.at("/spec/template/spec/containers/0");
    server
        .putArray("args")
        .add("--enable-admission-plugins=NodeRestriction,Priority")
        .add("--secure-port=443")
        .add("--cloud-provider=external");
    server.withArray("/volumeMounts").remove(0);
    expected.withArray("/spec/template/spec/volumes").remove(0);
    return expected;
  }

  static ObjectNode ensuredNode(ObjectNode original) {
    ObjectNode expected = original.deepCopy();
    expected
        .withObject("/spec/units/1")
        .put(
            "content",
            """
            [Unit]
            After=containerd.service
            [Service]
            Restart=always
            ExecStart=/opt/bin/kubelet \\
                --config=/var/lib/kubelet/config/kubelet \\
                --v=2 $KUBELET_EXTRA_ARGS \\
                --cloud-provider=external\
            """);
    expected
        .withObject("/spec/files/1/content/inline")
        .put("data", base64(KUBELET.replace("maxPods: 110", "maxPods: 64")));
    expected
        .withArray("/spec/files")
        .add(
            parse(
                "{path: /opt/bin/mtu.sh, permissions: 493, content: {inline: {encoding: b64, data:"
                    + " dHJ1ZQo=}}}"));
    expected
        .withArray("/spec/units")
        .add(parse("{name: mtu.service, enable: true, content: \"[Service]\\n\"}"));
    return expected;
  }
}
