package dev.trowel.seed;

import dev.trowel.core.internal.runtime.Cancellation;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.model.Seed;
import dev.trowel.seed.bootstrap.BootstrapContext;
import dev.trowel.seed.image.ImageVector;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.concurrent.Executor;

/** The {@link BootstrapContext} of one call. */
record BootstrapCall(
    Seed seed,
    Manager manager,
    SeedClients.Use cluster,
    String clusterIdentity,
    ImageVector images,
    SeedStatus status,
    Cancellation cancellation)
    implements BootstrapContext {
  @Override
  public KubernetesClient gardenClient() {
    return manager.client();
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
    return cancellation.isCancelled();
  }

  @Override
  public void requireNoControllerInstallations() {
    new DeletionGuards(manager.api()).requireNoInstallations(seed);
  }

  @Override
  public Executor executor() {
    return manager.tasks();
  }

  @Override
  public void progress(int percent, String description) {
    if (!isCancelled()) {
      status.progress(percent, description);
    }
  }
}
