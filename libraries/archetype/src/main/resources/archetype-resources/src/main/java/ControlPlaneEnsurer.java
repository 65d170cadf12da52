package ${package};

import dev.trowel.webhook.Ensurer;
import dev.trowel.webhook.EnsurerContext;
import dev.trowel.webhook.edit.Flags;
import io.fabric8.kubernetes.api.model.apps.Deployment;

/** What this cloud needs in a shoot's control plane. It sees its own output again on each update. */
final class ControlPlaneEnsurer implements Ensurer {
  @Override
  public void kubeApiServer(Deployment deployment, EnsurerContext<Deployment> context) {
    Flags.of(deployment, "kube-apiserver").set("--shutdown-delay-duration", "30s");
  }
}
