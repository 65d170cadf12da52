package dev.trowel.kinds;

import dev.trowel.core.client.Source;
import dev.trowel.core.internal.runtime.FurtherWatch;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Notices the end of a manual in-place update. Nobody asks for a reconcile then, yet the gardenlet
 * learns that the update is over only from the Worker's status.
 */
final class ManualUpdates {
  private ManualUpdates() {}

  /** Deployments are far fewer than Machines, and waits for machines share this watch. */
  static FurtherWatch<AnyObject> watch() {
    return new FurtherWatch<>(
        Source.all(
            ResourceKind.untyped(
                "machine.sapcloud.io",
                "v1alpha1",
                "MachineDeployment",
                "machinedeployments",
                true)),
        deployment -> workerOf(deployment).stream().toList(),
        ManualUpdates::mayHaveEnded,
        List.of(Cache.Option.OPTIONAL));
  }

  /** A deployment that is seen for the first time may have finished while nobody watched. */
  private static boolean mayHaveEnded(@Nullable AnyObject before, @Nullable AnyObject after) {
    return after != null
        && after
            .field(String.class, "spec", "strategy", "inPlaceUpdate", "orchestrationType")
            .filter("Manual"::equals)
            .isPresent()
        && !isPending(after)
        && (before == null ? count(after, "replicas") > 0 : isPending(before));
  }

  private static boolean isPending(AnyObject deployment) {
    return count(deployment, "updatedReplicas") < count(deployment, "replicas");
  }

  private static int count(AnyObject deployment, String field) {
    return deployment.field(Integer.class, "status", field).orElse(0);
  }

  private static Optional<ObjectKey> workerOf(AnyObject deployment) {
    return deployment
        .field(String.class, "spec", "template", "metadata", "labels", "worker.gardener.cloud/name")
        .map(name -> new ObjectKey(deployment.namespace(), name));
  }
}
