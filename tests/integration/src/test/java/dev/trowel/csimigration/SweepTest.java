package dev.trowel.csimigration;

import dev.trowel.core.model.Cluster;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.testkit.FaultSweep;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class SweepTest extends TwoClusters {
  @Test
  void aMigrationFinishesAndSparesTheSuccessorClass() {
    seed.deleteCluster();
    FaultSweep.of(
            "a CSI migration",
            run -> {
              prepare(run.seed());
              storeKubeconfig(Files.readString(seed.faults().kubeconfig(SHOOT.get())));
              seed.updateShoot("spec: {hibernation: {enabled: true}}");
              run.start(() -> builder().build());
              // As Gardener does, someone puts a CSI class in place of the legacy one at once.
              run.always("no class but a legacy one is deleted", keepsSuccessor());
              run.always(
                  "the control plane is told only after the legacy class has gone",
                  () -> marks().isEmpty() || !provisioner("default").equals("legacy"));
              run.otherWriter(
                  () -> seed.updateCluster("metadata: {labels: {foreign: write}}"),
                  () ->
                      seedApi
                          .get(Cluster.class, ObjectKey.clusterScoped(seed.namespace()))
                          .orElseThrow()
                          .labels()
                          .containsKey("foreign"));
              run.arm();
              seed.updateShoot("spec: {hibernation: {enabled: false}}");
              run.waitUntil("it is finished", () -> marks().contains(CsiConditions.FINISHED));
              run.disarm();
              return List.of(marks(), classes(), Set.copyOf(patched()));
            })
        .alwaysStoppingAround(
            request -> request.isWrite() && !request.path().contains("deployments"))
        .run();
  }

  private Callable<Boolean> keepsSuccessor() {
    AtomicBoolean succeeded = new AtomicBoolean();
    return () -> {
      if (provisioner("default").isEmpty() && !succeeded.getAndSet(true)) {
        createClass("default", "csi");
      }
      return classes().containsAll(List.of("default", "gp2", "own"));
    };
  }

  private String provisioner(String name) {
    return shootApi
        .get(StorageClass.class, ObjectKey.clusterScoped(name))
        .map(StorageClass::getProvisioner)
        .orElse("");
  }
}
