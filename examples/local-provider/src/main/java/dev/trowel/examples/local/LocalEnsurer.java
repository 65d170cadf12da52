package dev.trowel.examples.local;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.webhook.Ensurer;
import dev.trowel.webhook.EnsurerContext;
import dev.trowel.webhook.edit.Flags;
import io.fabric8.kubernetes.api.model.apps.Deployment;

/** Fits Gardener's components to a cloud without routes, whose machines may have swap. */
final class LocalEnsurer implements Ensurer {
  @Override
  public void kubeControllerManager(Deployment deployment, EnsurerContext<Deployment> context) {
    Flags.of(deployment, "kube-controller-manager").set("--configure-cloud-routes", "false");
  }

  @Override
  public void kubeletConfiguration(ObjectNode config, EnsurerContext<ObjectNode> context) {
    config.put("failSwapOn", false);
  }
}
