package dev.trowel.storageclass;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.storageclass.plan.MigrationReport;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.function.Function;

/** The way to reach a cluster. Immutable. */
public final class TargetCluster {
  private final Callable<KubernetesClient> connector;
  private final boolean closesClient;
  private final boolean deleting;

  private TargetCluster(
      Callable<KubernetesClient> connector, boolean closesClient, boolean deleting) {
    this.connector = requireNonNull(connector, "connector");
    this.closesClient = closesClient;
    this.deleting = deleting;
  }

  /** The cluster of this client, which is not closed. */
  public static TargetCluster of(KubernetesClient client) {
    return new TargetCluster(() -> client, false, false);
  }

  /**
   * A cluster that gets a new client for each run, which is closed afterwards. For "try later", as
   * while credentials have not been issued, the connector throws an {@link IOException}, or an
   * {@link ExtensionException} with a retry delay.
   */
  public static TargetCluster connectedBy(Callable<KubernetesClient> connector) {
    return new TargetCluster(connector, true, false);
  }

  /**
   * A copy that is left alone, and not even contacted, if the object that stands for the cluster is
   * being deleted.
   */
  @CheckReturnValue
  public TargetCluster representedBy(HasMetadata object) {
    return new TargetCluster(connector, closesClient, object.isMarkedForDeletion());
  }

  /** Connects and runs. A failure of either becomes the report. */
  MigrationReport visit(Function<ApiClient, MigrationReport> run) {
    if (deleting) {
      return MigrationReport.notRun(MigrationReport.Status.SKIPPED, "it is being deleted");
    }
    try {
      KubernetesClient client = connector.call();
      try (KubernetesClient owned = closesClient ? client : null) {
        return run.apply(ApiClient.of(client).withoutRepeats());
      }
    } catch (Exception e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      return MigrationReport.notRun(
          ApiFailure.isOutage(e) ? MigrationReport.Status.TRY_LATER : MigrationReport.Status.ERROR,
          Failure.messageOf(e));
    }
  }
}
