package dev.trowel.actuators.controlplane;

import dev.trowel.core.Context;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.kinds.ControlPlane;
import io.fabric8.kubernetes.api.model.apps.Deployment;

/** How far a shoot's control plane has gone to sleep. */
enum Hibernation {
  AWAKE,
  /** The provider's controllers must go on, to release volumes and load balancers. */
  API_SERVER_STILL_UP,
  SCALED_DOWN;

  static Hibernation of(ControlPlane controlPlane, Context context) {
    if (context.findCluster().filter(Hibernation::isWanted).isEmpty()) {
      return AWAKE;
    }
    int replicas =
        context
            .seed()
            .get(
                ResourceKind.untyped(Deployment.class),
                new ObjectKey(controlPlane.namespace(), "kube-apiserver"))
            .flatMap(apiServer -> apiServer.field(Integer.class, "spec", "replicas"))
            .orElse(0);
    return replicas > 0 ? API_SERVER_STILL_UP : SCALED_DOWN;
  }

  /** The gardenlet wakes a control plane up in order to delete or migrate it. */
  private static boolean isWanted(Cluster cluster) {
    return cluster.isHibernationEnabled()
        && cluster.shoot().filter(shoot -> shoot.isDeleting() || isMigrating(shoot)).isEmpty();
  }

  private static boolean isMigrating(Shoot shoot) {
    return shoot
        .lastOperation()
        .filter(last -> last.type().equals(OperationType.MIGRATE))
        .isPresent();
  }
}
