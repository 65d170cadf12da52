package dev.trowel.components;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.trowel.components.managed.ManagedObjects;
import java.time.Duration;

/**
 * One ManagedResource of {@link Components}, with a name and options of its own. Immutable.
 *
 * @param <R> the extension kind
 */
public final class Component<R> {
  /** The gardenlet waits three minutes for an Extension, and should get to see our error. */
  static final Duration USUAL_WAIT = Duration.ofMinutes(2);

  final ManagedObjects form;
  final Renderer<? super R> renderer;
  final Duration readinessWait;
  final Duration deletionWait;
  final int deletionStage;
  final int goneInStage;
  final boolean updatedBeforeDeletion;

  private Component(
      ManagedObjects form,
      Renderer<? super R> renderer,
      Duration readinessWait,
      Duration deletionWait,
      int deletionStage,
      int goneInStage,
      boolean updatedBeforeDeletion) {
    checkArgument(
        !readinessWait.isNegative() && !deletionWait.isNegative(),
        "%s: a wait cannot be negative",
        form);
    checkArgument(goneInStage >= deletionStage, "%s cannot be awaited before it is deleted", form);
    this.form = form;
    this.renderer = requireNonNull(renderer, "renderer");
    this.readinessWait = readinessWait;
    this.deletionWait = deletionWait;
    this.deletionStage = deletionStage;
    this.goneInStage = goneInStage;
    this.updatedBeforeDeletion = updatedBeforeDeletion;
  }

  /**
   * A component.
   *
   * @param form the ManagedResource's name, target and options, as in {@code
   *     ManagedObjects.forSeed("acme")}. Objects that it already has are deployed as they are.
   */
  public static <R> Component<R> of(ManagedObjects form, Renderer<? super R> renderer) {
    int stage = form.isForShoot() ? 0 : 1;
    return new Component<>(form, renderer, USUAL_WAIT, USUAL_WAIT, stage, stage, false);
  }

  /**
   * How long a reconcile waits until the objects are healthy in the seed, or applied in the shoot.
   * The default is two minutes. With zero it does not wait, except that old certificates are never
   * deleted before the seed's workloads have rolled out.
   */
  public Component<R> withReadinessWait(Duration limit) {
    return new Component<>(
        form, renderer, limit, deletionWait, deletionStage, goneInStage, updatedBeforeDeletion);
  }

  /**
   * How long a deletion or migration waits for it to go. The default is two minutes. With zero it
   * does not wait.
   */
  public Component<R> withDeletionWait(Duration limit) {
    return new Component<>(
        form, renderer, readinessWait, limit, deletionStage, goneInStage, updatedBeforeDeletion);
  }

  /**
   * When it is deleted. The components of one stage are deleted together, and awaited before the
   * next higher stage begins. By default those in the shoot have stage 0 and those in the seed 1,
   * so that controllers outlive the objects that they must finalize.
   */
  public Component<R> deletedInStage(int stage) {
    return deletedInStages(stage, stage);
  }

  /** Like {@link #deletedInStage}, but it is deleted in the first and awaited only in the last. */
  public Component<R> deletedInStages(int first, int last) {
    return new Component<>(
        form, renderer, readinessWait, deletionWait, first, last, updatedBeforeDeletion);
  }

  /**
   * Renders and writes it once more before a deletion or migration, so that corrected credentials
   * reach the controllers that must clean up. If the renderer fails, or asks for a certificate, it
   * stays as it is and the object gets a warning.
   */
  public Component<R> updatedBeforeDeletion() {
    return new Component<>(
        form, renderer, readinessWait, deletionWait, deletionStage, goneInStage, true);
  }
}
