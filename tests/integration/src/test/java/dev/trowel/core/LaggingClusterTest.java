package dev.trowel.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.infrastructure.Infrastructure;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** The watch of Clusters is behind that of the objects, so a request overtakes its Cluster. */
class LaggingClusterTest extends Stage {
  private static final String FORCED =
      "metadata: {annotations: {confirmation.gardener.cloud/force-deletion: 'true'}}";

  private final List<Boolean> hibernated = new CopyOnWriteArrayList<>();

  @Test
  void anActuatorAndItsValidatorSeeTheClusterOfTheirRequestForOneSmallRead() {
    on("reconcile", (resource, context) -> hibernated.add(context.cluster().isHibernated()));
    seed.start(
        builder()
            .validator(
                (resource, context) -> {
                  if (resource.namespace().equals(seed.namespace())) {
                    hibernated.add(context.findCluster().orElseThrow().isHibernated());
                  }
                  return List.of();
                })
            .build());
    Infrastructure infrastructure = created();
    long reads = clusterReads();
    holdClusters();

    seed.hibernate();
    seed.requestOperation(infrastructure, "reconcile");
    await().until(() -> clusterReads() > reads || hibernated.size() == 4);
    settle(); // The only worker is free meanwhile.
    seed.faults().releaseWatches();
    seed.awaitSucceeded(infrastructure, OperationType.RECONCILE);

    assertThat(hibernated).containsExactly(false, false, true, true);
    assertThat(clusterReads()).isEqualTo(reads + 1);
  }

  @Test
  void aCallThatDoesNotReadItsClusterSendsThreeRequests() {
    start();
    created();

    assertThat(requests()).hasSize(3);
    assertThat(clusterReads()).isZero();
  }

  @Test
  void theReadOfTheVersionLeavesTheCloudProfileOnTheServer() {
    seed.updateCluster("spec: {cloudProfile: {spec: {caBundle: a-large-profile}}}");

    AnyObject metadata =
        ApiClient.of(seed.client())
            .getMetadata(Cluster.ALL.kind(), ObjectKey.clusterScoped(seed.namespace()))
            .orElseThrow();

    assertThat(metadata.resourceVersion()).isNotEmpty();
    assertThat(metadata.json().toString()).doesNotContain("a-large-profile");
  }

  @Test
  void aShootThatHasFailedMeanwhileStopsTheCallThatReadsIt() {
    on("reconcile", (resource, context) -> hibernated.add(context.cluster().isHibernated()));
    start();
    Infrastructure infrastructure = created();
    holdClusters();

    seed.updateShoot("status: {lastOperation: {state: Failed}}");
    seed.requestOperation(infrastructure, "reconcile");
    await().until(() -> calls.size() == 2);
    seed.faults().releaseWatches();
    settle();
    assertThat(hibernated).hasSize(1);

    seed.updateShoot("status: {lastOperation: {state: Processing}}");
    seed.awaitSucceeded(infrastructure, OperationType.RECONCILE);
    assertThat(requests()).doesNotContain("Error");
  }

  @Test
  void aRequestIsNotUsedUpForAFailureThatIsOver() {
    seed.start(
        builder()
            .eventFilter(
                (before, after, byDefault) ->
                    byDefault
                        || (before != null
                            && Annotations.operation(before).isEmpty()
                            && Annotations.operation(after).isPresent()))
            .build());
    Infrastructure infrastructure = created();
    seed.updateShoot("status: {lastOperation: {state: Failed}}");
    holdClusters();

    seed.updateShoot("status: {lastOperation: {state: Processing}}");
    seed.patch(infrastructure, "metadata: {annotations: {gardener.cloud/operation: reconcile}}");
    settle();
    assertThat(Annotations.operation(seed.get(infrastructure))).contains("reconcile");
    seed.faults().releaseWatches();

    await().until(() -> outcome(seed.get(infrastructure)).equals("Reconcile/Succeeded"));
  }

  @Test
  void aDeletionThatWaitsIsForcedOnceItsClusterSaysSo() {
    on("delete", (resource, context) -> context.await(NEVER, () -> Optional.of("it is stuck")));
    start();
    Infrastructure infrastructure = created();
    holdClusters();

    seed.updateShoot(FORCED);
    seed.delete(infrastructure);
    await().until(() -> calls.contains("delete"));
    seed.faults().releaseWatches();

    seed.awaitGone(infrastructure);
    assertThat(calls).containsExactly("reconcile", "delete", "forceDelete");
    assertThat(requests()).doesNotContain("Error");
  }

  @Test
  void aDeletionThatHasFailedIsForcedOnceItsClusterSaysSo() {
    on("delete", throwing(new IOException("no")));
    seed.start(builder().backoff(NEVER, NEVER).build());
    Infrastructure infrastructure = created();
    holdClusters();

    seed.updateShoot(FORCED);
    seed.delete(infrastructure);
    seed.awaitError(infrastructure);
    settle();
    seed.faults().releaseWatches();

    seed.awaitGone(infrastructure);
  }

  @Test
  void nothingIsOrphanedOnAConfirmationThatIsGone() {
    start();
    Infrastructure infrastructure = created();
    seed.updateShoot(FORCED);
    holdClusters();

    seed.updateShoot("metadata: {annotations: null}");
    seed.delete(infrastructure);
    await().until(() -> requests().size() > 3);
    seed.faults().releaseWatches();

    seed.awaitGone(infrastructure);
    assertThat(calls).containsExactly("reconcile", "delete");
  }

  private void holdClusters() {
    settle(); // Its own shoot must be known before the watch is held.
    seed.faults().holdWatches(watch -> watch.path().contains("/clusters"));
  }

  private long clusterReads() {
    return seed.requests().stream()
        .filter(request -> request.path().endsWith("/clusters/" + seed.namespace()))
        .count();
  }
}
