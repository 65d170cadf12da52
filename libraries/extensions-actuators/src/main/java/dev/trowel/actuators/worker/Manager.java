package dev.trowel.actuators.worker;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts, stops and restarts machine-controller-manager itself. */
record Manager(MachineContext call, MachineObjects objects) {
  private static final Logger LOG = LoggerFactory.getLogger(Manager.class);
  private static final ResourceKind<AnyObject> DEPLOYMENT = ResourceKind.untyped(Deployment.class);

  boolean isRunning() {
    return replicas().orElse(0) > 0;
  }

  void start() throws InterruptedException {
    scale(1);
  }

  /**
   * Stops it for a hibernation. The gardenlet starts it for a wake-up before it asks the Worker,
   * and not again afterwards. So the Cluster has to say that the shoot is to sleep, both before and
   * after.
   */
  void stop() throws InterruptedException {
    if (isStillHibernating()) {
      scale(0);
      if (!isStillHibernating()) {
        scale(1);
      }
    }
  }

  void restartIfStuck(Clock clock) throws InterruptedException {
    try {
      Steps.run(
          "failed to check on " + Mcm.NAME,
          () -> {
            if (Progress.isStuck(
                objects.list(Mcm.DEPLOYMENTS), objects.list(Mcm.SETS), clock.instant())) {
              LOG.warn(
                  "Restarting {} in {}, which has made no machine set for a deployment",
                  Mcm.NAME,
                  objects.namespace());
              objects.delete(
                  objects.list(Source.all(Pod.class).labelled("role=" + Mcm.NAME).untyped()));
            }
          });
    } catch (ExtensionException e) {
      // This is only logged, because the error of the wait says more.
      LOG.warn(
          "Could not check or restart {} in {}: {}",
          Mcm.NAME,
          objects.namespace(),
          Failure.messageOf(e));
    }
  }

  private boolean isStillHibernating() {
    return seed()
        .get(Cluster.class, call.cluster().key())
        .orElseGet(call::cluster)
        .isHibernationEnabled();
  }

  /** Empty if its Deployment does not exist. */
  private Optional<Integer> replicas() {
    return seed()
        .get(DEPLOYMENT, key())
        .map(manager -> manager.field(Integer.class, "spec", "replicas").orElse(1));
  }

  private void scale(int replicas) throws InterruptedException {
    Steps.run(
        "failed to scale " + Mcm.NAME,
        () -> {
          if (replicas().orElse(replicas) != replicas) {
            seed()
                .send(
                    "PATCH",
                    DEPLOYMENT.path(key()) + "/scale",
                    "application/merge-patch+json",
                    Json.text(Map.of("spec", Map.of("replicas", replicas))));
          }
        });
  }

  private ApiClient seed() {
    return objects.context().seed();
  }

  private ObjectKey key() {
    return new ObjectKey(objects.namespace(), Mcm.NAME);
  }
}
