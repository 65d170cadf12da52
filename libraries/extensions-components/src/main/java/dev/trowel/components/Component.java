package dev.trowel.components;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.core.internal.shared.options.Copyable;
import java.time.Duration;

/**
 * One ManagedResource of {@link Components}, for objects that need their own name, waits or order
 * of deletion. Immutable; each option returns a copy.
 *
 * @param <R> the extension kind
 */
@CheckReturnValue
public final class Component<R> extends Copyable<Component<R>> {
  /** The gardenlet waits three minutes for an Extension, and should get to see our error. */
  static final Duration USUAL_WAIT = Duration.ofMinutes(2);

  final ManagedObjects form;
  final Renderer<? super R> renderer;
  Duration readinessWait = USUAL_WAIT;
  Duration deletionWait = USUAL_WAIT;
  int deletionStage;
  int goneInStage;
  boolean updatedBeforeDeletion;
  boolean first;
  boolean leavesInMigration;
  boolean cleaner;

  private Component(ManagedObjects form, Renderer<? super R> renderer) {
    this.form = form;
    this.renderer = requireNonNull(renderer, "renderer");
  }

  /**
   * Returns a component whose objects come from a renderer.
   *
   * @param form the ManagedResource's name, target and options, as in {@code
   *     ManagedObjects.forSeed("acme")}. Objects that it already has are deployed as they are.
   */
  public static <R> Component<R> of(ManagedObjects form, Renderer<? super R> renderer) {
    return new Component<R>(form, renderer).deletedInStage(form.isForShoot() ? 0 : 1);
  }

  /**
   * Sets how long a reconcile waits until the objects are healthy in the seed, or applied in the
   * shoot. The default is two minutes. With zero it does not wait, except that old certificates are
   * never deleted before the seed's workloads have rolled out.
   */
  public Component<R> withReadinessWait(Duration limit) {
    checkArgument(!limit.isNegative(), "%s: a wait cannot be negative", form);
    return copyWith(copy -> copy.readinessWait = limit);
  }

  /**
   * Sets how long a deletion or migration waits for the component to go. The default is two
   * minutes. With zero it does not wait.
   */
  public Component<R> withDeletionWait(Duration limit) {
    checkArgument(!limit.isNegative(), "%s: a wait cannot be negative", form);
    return copyWith(copy -> copy.deletionWait = limit);
  }

  /**
   * Sets the stage in which the component is deleted. The components of one stage are deleted
   * together, and awaited before the next higher stage begins. By default components in the shoot
   * have stage 0 and components in the seed have stage 1, so that controllers outlive the objects
   * that they must finalize.
   */
  public Component<R> deletedInStage(int stage) {
    return deletedInStages(stage, stage);
  }

  /**
   * Works like {@link #deletedInStage}, but the component is deleted in the first stage and awaited
   * only in the last.
   */
  public Component<R> deletedInStages(int first, int last) {
    checkArgument(last >= first, "%s cannot be awaited before it is deleted", form);
    return copyWith(
        copy -> {
          copy.deletionStage = first;
          copy.goneInStage = last;
        });
  }

  /**
   * Renders and writes the component once more before a deletion or migration, so that corrected
   * credentials reach the controllers that must clean up. If the renderer fails, or asks for a
   * certificate, the component stays as it is and the extension object gets a warning.
   */
  public Component<R> updatedBeforeDeletion() {
    return copyWith(copy -> copy.updatedBeforeDeletion = true);
  }

  /**
   * Applies the component before anything else is written, for example a webhook that must see the
   * other objects. The reconcile waits until it is rolled out, except in a shoot that is to
   * hibernate. Its renderer cannot ask for certificates. While it has no objects, it has no
   * ManagedResource. The other renderers can read what the cluster adds to its objects; see {@link
   * Rendering#applied}.
   */
  public Component<R> appliedFirst() {
    return copyWith(copy -> copy.first = true);
  }

  /**
   * Deletes the component's objects from the shoot in a migration, where they would otherwise stay.
   * This is for objects that point to the old seed.
   */
  public Component<R> deletedInMigration() {
    return copyWith(copy -> copy.leavesInMigration = true);
  }

  /**
   * Makes the component a cleaner, which exists only during a deletion. Once all other components
   * are gone, it is applied, awaited until its workloads are rolled out and its Jobs are complete,
   * and deleted. After a crash it may run again. Its renderer cannot ask for certificates, a
   * kubeconfig or applied objects.
   *
   * <p>It does not run in a migration or a forced deletion. A cleaner for the shoot does not run
   * while the shoot is hibernated or being deleted either, since there are no nodes then.
   */
  public Component<R> onlyDuringDeletion() {
    return copyWith(copy -> copy.cleaner = true);
  }
}
