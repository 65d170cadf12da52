package dev.trowel.components;

import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.components.managed.ManagedResource;
import dev.trowel.components.managed.ManagedResources;
import dev.trowel.core.Context;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.model.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The ManagedResources of one wave once they are written, and the ways to wait for them. */
final class Rollout {
  /** For a wait that only tidies up, and that the author has not asked for. */
  private static final Duration SHORT_WAIT = Duration.ofSeconds(20);

  private final Site site;
  private final Context context;
  private final ManagedResources managed;
  private final List<Rendered> unfinished = new ArrayList<>();

  private Rollout(Call<?> call) {
    site = call.site;
    context = call.context;
    managed = call.managed;
  }

  /** Applies all, and waits for none. */
  static Rollout start(Call<?> call, List<Rendered> wave) {
    Rollout rollout = new Rollout(call);
    wave.forEach(rollout::apply);
    return rollout;
  }

  /** Waits until all are rolled out. A shoot that is to hibernate may have no resource manager. */
  void awaitInForce() throws InterruptedException {
    for (Rendered each : unfinished) {
      boolean asleep = each.objects().isForShoot() && site.cluster(Cluster::isHibernationEnabled);
      if (isAwaited(each) && !asleep) {
        managed.awaitRolledOut(context, each.objects(), each.component().readinessWait);
      }
    }
  }

  /** Waits until the seed's objects are healthy and the shoot's are applied. */
  void awaitReady() throws InterruptedException {
    for (Rendered each : unfinished.stream().filter(this::isAwaited).toList()) {
      if (each.objects().isForShoot()) {
        // Pods there need nodes, which the gardenlet creates only after most extensions succeed.
        managed.awaitApplied(context, each.objects(), each.component().readinessWait);
      } else {
        managed.awaitHealthy(context, each.objects(), each.component().readinessWait);
      }
    }
  }

  /**
   * Waits until the seed has no pod of an old version, which may still mount an old certificate.
   *
   * @param essential whether a certificate is being replaced, and not merely dropped. If not, a
   *     component without a wait of its own cannot fail the reconcile.
   * @return whether the old pods are gone
   */
  boolean awaitOldPodsGone(boolean essential) throws InterruptedException {
    for (Rendered each : unfinished.stream().filter(it -> !it.objects().isForShoot()).toList()) {
      Duration limit = each.component().readinessWait;
      if (essential || !limit.isZero()) {
        managed.awaitRolledOut(
            context, each.objects(), limit.isZero() ? Component.USUAL_WAIT : limit);
      } else if (!rollsOutSoon(each.objects())) {
        return false;
      }
    }
    return true;
  }

  private boolean rollsOutSoon(ManagedObjects objects) throws InterruptedException {
    try {
      managed.awaitRolledOut(context, objects, SHORT_WAIT);
      return true;
    } catch (ExtensionException e) {
      context.event(
          "CleanupDeferred",
          "A later reconcile will delete the unused certificates: " + Failure.messageOf(e));
      return false;
    }
  }

  private void apply(Rendered each) {
    // One that is being deleted stays until the shoot wakes up, which brings another reconcile.
    boolean stuck =
        !site.serves(each.objects())
            && managed.find(each.objects().name()).filter(ManagedResource::isDeleting).isPresent();
    if (!stuck && managed.apply(each.objects()).reasonNotRolledOut().isPresent()) {
      unfinished.add(each);
    }
  }

  private boolean isAwaited(Rendered each) {
    return !each.component().readinessWait.isZero() && site.serves(each.objects());
  }
}
