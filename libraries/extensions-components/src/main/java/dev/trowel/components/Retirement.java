package dev.trowel.components;

import dev.trowel.components.Plan.Leftover;
import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.core.model.Cluster;
import java.util.List;

/** Removes the ManagedResources that are no longer declared, without the objects that stay. */
record Retirement(Call<?> call, List<Leftover> leftovers) {
  /**
   * Does what cannot be put off until the declared objects are ready. Two ManagedResources would
   * fight over a moved object, and an old webhook in the shoot could refuse the new objects.
   */
  static Retirement start(Call<?> call, List<Leftover> found) {
    // Without a Cluster the shoot's components are not rendered, which does not make them unwanted.
    List<Leftover> leftovers =
        found.stream().filter(it -> call.site.hasShoot() || !it.emptied().isForShoot()).toList();
    for (Leftover each : leftovers) {
      if (each.releases()) {
        call.managed.update(each.emptied());
      } else if (each.emptied().isForShoot() && !each.stored().isDeleting()) {
        call.managed.delete(each.emptied());
      }
    }
    return new Retirement(call, leftovers);
  }

  /**
   * Removes the shoot's and then the seed's, whose controllers may have to finalize the shoot's
   * objects. One that cannot release its objects now stays for the reconcile that wakes the shoot.
   */
  void finish() throws InterruptedException {
    for (boolean inShoot : List.of(true, false)) {
      for (Leftover each : leftovers) {
        ManagedObjects emptied = each.emptied();
        if (emptied.isForShoot() == inShoot && canBeAwaited(emptied)) {
          if (each.releases()) {
            call.managed.awaitApplied(call.context, emptied, Component.USUAL_WAIT);
          }
          if (call.managed.delete(emptied)) {
            call.managed.awaitDeleted(call.context, emptied, Component.USUAL_WAIT);
          }
        }
      }
    }
  }

  /**
   * An extension that runs before the API server must not wait for a shoot that is waking up. It
   * can be told by its having no component that waits for the shoot.
   */
  private boolean canBeAwaited(ManagedObjects objects) {
    boolean mayBeTooEarly =
        objects.isForShoot()
            && call.site.cluster(Cluster::isHibernatingOrWakingUp)
            && call.components.stream()
                .noneMatch(each -> each.form.isForShoot() && !each.readinessWait.isZero());
    return call.site.serves(objects) && !mayBeTooEarly;
  }
}
