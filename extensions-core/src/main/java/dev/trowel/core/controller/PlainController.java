package dev.trowel.core.controller;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.Source;
import dev.trowel.core.internal.runtime.FurtherWatch;
import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a controller for any kind, to which Gardener's extension contract does not apply. A
 * reconcile starts for each object at start-up, when it appears, and when anything but its status
 * changes. The defaults are five workers, a time limit of 3 minutes and a back-off from 5 ms up to
 * 1000 s.
 *
 * @param <T> the class of the objects
 */
public final class PlainController<T extends HasMetadata>
    extends ControllerBuilder<PlainController<T>> {
  private final Source<T> source;
  private final Reconciler<T> reconciler;
  private final List<FurtherWatch<?>> watches = new ArrayList<>();
  private @Nullable BiPredicate<T, T> trigger;

  private PlainController(Source<T> source, Reconciler<T> reconciler) {
    super(QueueOptions.named(source.kind().kind().toLowerCase(Locale.ROOT)));
    this.source = source;
    this.reconciler = requireNonNull(reconciler, "reconciler");
  }

  /**
   * A builder for a controller of all objects of a class. The controller is named after the kind.
   */
  public static <T extends HasMetadata> PlainController<T> builder(
      Class<T> type, Reconciler<T> reconciler) {
    return builder(Source.all(type), reconciler);
  }

  /**
   * A builder for a controller of the objects of a source. The controller is named after the kind.
   */
  public static <T extends HasMetadata> PlainController<T> builder(
      Source<T> source, Reconciler<T> reconciler) {
    return new PlainController<>(source, reconciler);
  }

  /**
   * Caches objects of a further class, and starts reconciles when they appear, change or are
   * deleted.
   *
   * @param mapper returns the controller's objects that a watched object concerns; it must not
   *     block
   */
  @CanIgnoreReturnValue
  public <W extends HasMetadata> PlainController<T> watch(
      Source<W> watched, Function<W, ? extends Collection<ObjectKey>> mapper) {
    watches.add(new FurtherWatch<>(watched, requireNonNull(mapper, "mapper")));
    return this;
  }

  /**
   * Decides which changes start a reconcile, from the object before and after. The test must not
   * block.
   */
  @CanIgnoreReturnValue
  public PlainController<T> triggeredBy(BiPredicate<T, T> change) {
    trigger = requireNonNull(change, "change");
    return this;
  }

  @Override
  public Controller build() {
    var settings =
        new PlainHandler.Settings<>(
            source, reconciler, List.copyOf(watches), trigger, options(), clock());
    return Controller.of(
        options().name(),
        Stream.concat(Stream.of(source), watches.stream().map(FurtherWatch::source))
            .map(Source::kind)
            .filter(
                kind ->
                    kind.type() != AnyObject.class
                        && kind.group().contains(".")
                        && !kind.group().endsWith(".k8s.io"))
            .<Class<? extends HasMetadata>>map(ResourceKind::type)
            .toList(),
        setup -> new PlainHandler<>(setup, settings).listen(setup));
  }
}
