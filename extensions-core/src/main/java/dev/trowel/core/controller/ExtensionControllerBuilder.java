package dev.trowel.core.controller;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.Actuator;
import dev.trowel.core.ConfigValidator;
import dev.trowel.core.EventFilter;
import dev.trowel.core.client.Source;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.core.internal.decision.Selection;
import dev.trowel.core.internal.lifecycle.ExtensionKind;
import dev.trowel.core.internal.lifecycle.Provider;
import dev.trowel.core.internal.ownership.OwnerCheckSettings;
import dev.trowel.core.internal.runtime.FurtherWatch;
import dev.trowel.core.internal.shared.time.Durations;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.ownership.TxtResolver;
import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The options that the controllers of all extension kinds have. By default the name is the kind in
 * lower case, there are five workers, the time limit is Gardener's for the kind, and the back-off
 * grows from 5 ms to 1000 s. Not thread-safe.
 *
 * @param <R> the extension kind
 */
public final class ExtensionControllerBuilder<R extends ExtensionResource<?, ?>>
    extends ControllerBuilder<ExtensionControllerBuilder<R>> {
  private static final Duration OWNER_INTERVAL = Duration.ofSeconds(30);

  private final ExtensionKind<R> kind;
  private final Set<String> types = new HashSet<>();
  private final Actuator<R> actuator;
  private final List<FurtherWatch<?>> watches = new ArrayList<>();

  private KnownCodes knownCodes = KnownCodes.none();
  private Set<ExtensionClass> classes = Set.of(ExtensionClass.SHOOT);
  private boolean ignoreAnnotation;
  private boolean onClusterChange;
  private EventFilter<R> filter = (before, after, byDefault) -> byDefault;
  private @Nullable OwnerCheckSettings ownerCheck =
      OwnerCheckSettings.of(TxtResolver.system(), OWNER_INTERVAL);
  private ConfigValidator<R> validator = (resource, context) -> List.of();
  private @Nullable Duration resync;

  /** For Trowel's own kinds; start from one of their {@code builder} methods. */
  public ExtensionControllerBuilder(ExtensionKind<R> kind, String type, Actuator<R> actuator) {
    super(QueueOptions.named(kind.controllerName()).withTimeLimit(kind.timeLimit()));
    alsoServing(type);
    this.kind = kind;

    this.actuator = requireNonNull(actuator, "actuator");
  }

  /** Serves a further value of {@code spec.type} with the same actuator. */
  @CanIgnoreReturnValue
  public ExtensionControllerBuilder<R> alsoServing(String type) {
    checkArgument(!type.isBlank(), "the provider type must not be blank");
    types.add(type);
    return this;
  }

  /** Checks each object before it is reconciled or restored. */
  @CanIgnoreReturnValue
  public ExtensionControllerBuilder<R> validator(ConfigValidator<R> validator) {
    this.validator = requireNonNull(validator, "validator");
    return this;
  }

  /**
   * Reconciles an object again this long after each successful reconcile, without a request from
   * the gardenlet. The schedule survives restarts. Off by default.
   */
  @CanIgnoreReturnValue
  public ExtensionControllerBuilder<R> syncPeriod(Duration period) {
    Durations.requirePositive("the sync period", period);
    this.resync = period;
    return this;
  }

  /** Gives codes to errors of the actuator and the validator that carry none. */
  @CanIgnoreReturnValue
  public ExtensionControllerBuilder<R> knownCodes(KnownCodes knownCodes) {
    this.knownCodes = requireNonNull(knownCodes, "knownCodes");
    return this;
  }

  /** The values of {@code spec.class} that are served. The default is {@code shoot} alone. */
  @CanIgnoreReturnValue
  public ExtensionControllerBuilder<R> extensionClasses(ExtensionClass... classes) {
    checkArgument(classes.length > 0, "at least one extension class is needed");
    this.classes = Set.copyOf(List.of(classes));
    return this;
  }

  /** Also reconciles every object at start-up, and whenever its spec changes. Off by default. */
  @CanIgnoreReturnValue
  public ExtensionControllerBuilder<R> ignoreOperationAnnotation(boolean ignore) {
    this.ignoreAnnotation = ignore;
    return this;
  }

  /**
   * Also reconciles an object whenever its Cluster changes. Off by default, because it adds calls
   * to the cloud.
   */
  @CanIgnoreReturnValue
  public ExtensionControllerBuilder<R> reconcileOnClusterChange(boolean reconcile) {
    this.onClusterChange = reconcile;
    return this;
  }

  /** Overrules Gardener's choice of the changes that start a reconcile. */
  @CanIgnoreReturnValue
  public ExtensionControllerBuilder<R> eventFilter(EventFilter<R> filter) {
    this.filter = requireNonNull(filter, "filter");
    return this;
  }

  /**
   * Watches another kind, and starts reconciles when one of its objects appears, changes or is
   * deleted. At start-up, each existing object counts as new.
   *
   * @param labelSelector selects the objects to watch and hold in memory; empty for all
   * @param mapper returns the extension objects that a watched object concerns; it must not block
   */
  @CanIgnoreReturnValue
  public <T extends HasMetadata> ExtensionControllerBuilder<R> watch(
      Class<T> watched, String labelSelector, Function<T, ? extends Collection<ObjectKey>> mapper) {
    watches.add(
        new FurtherWatch<>(
            Source.all(watched).labelled(requireNonNull(labelSelector, "labelSelector")),
            requireNonNull(mapper, "mapper")));
    return this;
  }

  /** Looks up a shoot's owner with this resolver, in place of the system's. */
  @CanIgnoreReturnValue
  public ExtensionControllerBuilder<R> ownerCheck(TxtResolver resolver) {
    return ownerCheck(resolver, OWNER_INTERVAL);
  }

  /**
   * Looks up a shoot's owner with this resolver. The interval says how long an answer is reused,
   * and how often the owner is checked during a reconcile. The default is 30 s.
   */
  @CanIgnoreReturnValue
  public ExtensionControllerBuilder<R> ownerCheck(TxtResolver resolver, Duration interval) {
    Durations.requirePositive("the interval", interval);
    this.ownerCheck = OwnerCheckSettings.of(requireNonNull(resolver, "resolver"), interval);
    return this;
  }

  /**
   * Switches the owner check off. Today's Gardener writes no owner records, so it changes nothing
   * there.
   */
  @CanIgnoreReturnValue
  public ExtensionControllerBuilder<R> withoutOwnerCheck() {
    this.ownerCheck = null;
    return this;
  }

  @Override
  public Controller build() {
    return new LifecycleController<>(
        options(),
        new Provider<>(kind, actuator, validator, knownCodes, ownerCheck, clock()),
        new Selection<>(
            Set.copyOf(types), classes, ignoreAnnotation, onClusterChange, resync, filter),
        List.copyOf(watches));
  }
}
