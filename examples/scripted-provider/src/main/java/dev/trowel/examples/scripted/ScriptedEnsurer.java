package dev.trowel.examples.scripted;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.webhook.Ensurer;
import dev.trowel.webhook.EnsurerContext;
import dev.trowel.webhook.Webhook;
import dev.trowel.webhook.Webhooks;
import dev.trowel.webhook.edit.Flags;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.List;

/** Changes one flag of the kube-apiserver and one setting of the kubelet. */
final class ScriptedEnsurer implements Ensurer {
  static List<Webhook> webhooks() {
    return List.of(
        Webhooks.controlPlane("scripted", new ScriptedEnsurer()).withObjectSelector(null));
  }

  @Override
  public void kubeApiServer(Deployment deployment, EnsurerContext<Deployment> context) {
    Flags.of(deployment, "kube-apiserver").set("--cloud-provider", "external");
  }

  @Override
  public void kubeletConfiguration(ObjectNode config, EnsurerContext<ObjectNode> context) {
    config.put("maxPods", 64);
  }
}
