package dev.trowel.seed;

import dev.trowel.components.image.ImageVector;
import dev.trowel.core.internal.shared.progress.ProgressThrottle;
import dev.trowel.core.model.Seed;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.seed.bootstrap.BootstrapContext;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.concurrent.Executor;

/** The {@link BootstrapContext} of one call. */
record BootstrapCall(
    Seed seed,
    Setup setup,
    SeedClients.Use cluster,
    String clusterIdentity,
    ImageVector imageVector,
    ProgressThrottle throttle,
    Pass pass)
    implements BootstrapContext {

  @Override
  public KubernetesClient gardenClient() {
    return setup.client().fabric8();
  }

  @Override
  public KubernetesClient seedClient() {
    return cluster.client();
  }

  @Override
  public String kubernetesVersion() {
    return cluster.version();
  }

  @Override
  public boolean isCancelled() {
    return pass.isCancelled();
  }

  @Override
  public void requireNoControllerInstallations() {
    new DeletionGuards(pass.client()).requireNoInstallations(seed);
  }

  @Override
  public Executor executor() {
    return setup.tasks();
  }

  @Override
  public void progress(int percent, String description) {
    if (!isCancelled()) {
      throttle.report(percent, description);
    }
  }
}
