package dev.trowel.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.resource.ObjectKey;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

@WithSeed
class ClusterNewsTest {
  private final AtomicReference<Cache<Cluster>> clusters = new AtomicReference<>();

  @Test
  void aControllerSeesAChangedClusterThoughItsWatchIsBehind(TestSeed seed) {
    assertSeesAtOnce(seed, seed);
  }

  @Test
  void theShootsOfOneTestTellEachOthersControllers(TestSeed seed) {
    assertSeesAtOnce(seed.neighbour(), seed.anotherShoot());
  }

  private void assertSeesAtOnce(TestSeed seed, Gardenlet shoot) {
    CountDownLatch held = new CountDownLatch(1);
    CountDownLatch released = new CountDownLatch(1);
    start(
        seed,
        (before, after) -> {
          if (before != null && after != null) {
            held.countDown();
            Uninterruptibles.awaitUninterruptibly(released);
          }
        });
    try {
      shoot.updateShoot("spec: {region: north}");
      await().until(() -> held.getCount() == 0);

      shoot.hibernate();

      assertThat(seen(shoot).isHibernated()).isTrue();
    } finally {
      released.countDown();
    }
  }

  @Test
  void aWatchThatTheTestHasFrozenShowsTheOldCluster(TestSeed seed) {
    seed.faults().inject(Fault.FREEZE_WATCHES, ApiRequest::isWatch);
    start(seed, (before, after) -> {});
    await().until(seed.faults()::hasDisturbedWatches);

    seed.hibernate();

    assertThat(seen(seed).isHibernated()).isFalse();
  }

  private void start(TestSeed seed, Cache.Listener<Cluster> listener) {
    seed.start(
        Controller.of(
            "reader",
            List.of(Cluster.class),
            setup -> {
              clusters.set(setup.cache(Cluster.ALL));
              clusters.get().listen(listener);
            }));
  }

  private Cluster seen(Gardenlet shoot) {
    return clusters.get().get(ObjectKey.clusterScoped(shoot.namespace())).orElseThrow();
  }
}
