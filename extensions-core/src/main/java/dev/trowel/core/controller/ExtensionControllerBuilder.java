package dev.trowel.core.controller;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.Actuator;
import dev.trowel.core.ConfigValidator;
import dev.trowel.core.EventFilter;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.core.internal.lifecycle.ExtensionKind;
import dev.trowel.core.internal.lifecycle.Lifecycle;
import dev.trowel.core.internal.lifecycle.Provider;
import dev.trowel.core.internal.lifecycle.Selection;
import dev.trowel.core.internal.ownership.OwnerCheckSettings;
import dev.trowel.core.internal.runtime.Backoff;
import dev.trowel.core.internal.runtime.Loop;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.internal.time.Durations;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.ownership.TxtResolver;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The options that the controllers of all extension kinds have. Not thread-safe. Where the runner
 * has a flag for an option, a flag that is given wins.
 *
 * @param <R> the extension kind
 * @param <B> the kind's own builder
 */
public abstract class ExtensionControllerBuilder<
    R extends ExtensionResource<?, ?>, B extends ExtensionControllerBuilder<R, B>> {
  private static final Duration OWNER_INTERVAL = Duration.ofSeconds(30);

  private final ExtensionKind<R> kind;
  private final String type;
  private final Actuator<R> actuator;
  private final List<Selection.Watch<?>> watches = new ArrayList<>();
  private String name;
  private Duration timeLimit;
  private int workers = 5;
  private Backoff backoff = Backoff.DEFAULT;
  private KnownCodes knownCodes = KnownCodes.none();
  private Set<ExtensionClass> classes = Set.of(ExtensionClass.SHOOT);
  private boolean ignoreAnnotation;
  private boolean onClusterChange;
  private EventFilter<R> filter = (before, after, byDefault) -> byDefault;
  private @Nullable OwnerCheckSettings ownerCheck =
      OwnerCheckSettings.of(TxtResolver.system(), OWNER_INTERVAL);
  private Clock clock = Clock.systemUTC();

  /** For Trowel's own kinds. */
  protected ExtensionControllerBuilder(ExtensionKind<R> kind, String type, Actuator<R> actuator) {
    checkArgument(!type.isBlank(), "the provider type must not be blank");
    this.kind = kind;
    this.type = type;
    this.actuator = requireNonNull(actuator, "actuator");
    this.name = kind.controllerName();
    this.timeLimit = kind.timeLimit();
  }

  /** The name in flags, logs and metrics. By default it is the kind in lower case. */
  @CanIgnoreReturnValue
  public final B name(String name) {
    checkArgument(
        name.matches("[a-z][a-z0-9_-]*"),
        "\"%s\" cannot be part of a flag; use lower-case letters, digits, - and _",
        name);
    this.name = name;
    return self();
  }

  /** How many objects are served at once. The default is 5. */
  @CanIgnoreReturnValue
  public final B workers(int workers) {
    checkArgument(workers > 0, "the number of workers must be positive, but is %s", workers);
    this.workers = workers;
    return self();
  }

  /** How long one pass may run before it is cancelled. The default is Gardener's for the kind. */
  @CanIgnoreReturnValue
  public final B timeLimit(Duration limit) {
    Durations.requirePositive("the time limit", limit);
    this.timeLimit = limit;
    return self();
  }

  /** The delay after a failure, which doubles up to a ceiling. The default is 5 ms up to 1000 s. */
  @CanIgnoreReturnValue
  public final B backoff(Duration initial, Duration ceiling) {
    this.backoff = new Backoff(initial, ceiling);
    return self();
  }

  /** Gives codes to errors of the actuator and the validator that carry none. */
  @CanIgnoreReturnValue
  public final B knownCodes(KnownCodes knownCodes) {
    this.knownCodes = requireNonNull(knownCodes, "knownCodes");
    return self();
  }

  /** The values of {@code spec.class} that are served. The default is {@code shoot} alone. */
  @CanIgnoreReturnValue
  public final B extensionClasses(ExtensionClass... classes) {
    checkArgument(classes.length > 0, "at least one extension class is needed");
    this.classes = Set.copyOf(List.of(classes));
    return self();
  }

  /** Also reconciles every object at start-up, and whenever its spec changes. Off by default. */
  @CanIgnoreReturnValue
  public final B ignoreOperationAnnotation(boolean ignore) {
    this.ignoreAnnotation = ignore;
    return self();
  }

  /**
   * Also reconciles an object whenever its Cluster changes. Off by default, as that adds cloud
   * calls.
   */
  @CanIgnoreReturnValue
  public final B reconcileOnClusterChange(boolean reconcile) {
    this.onClusterChange = reconcile;
    return self();
  }

  /** Overrules Gardener's choice of the changes that start a pass. */
  @CanIgnoreReturnValue
  public final B eventFilter(EventFilter<R> filter) {
    this.filter = requireNonNull(filter, "filter");
    return self();
  }

  /**
   * Also starts passes when objects of another kind appear, change or go, and for each of them at
   * start-up.
   *
   * @param labelSelector which of them to watch and hold in memory; empty for all
   * @param mapper returns the extension objects that one of them concerns; it must not block
   */
  @CanIgnoreReturnValue
  public final <T extends HasMetadata> B watch(
      Class<T> watched, String labelSelector, Function<T, ? extends Collection<ObjectKey>> mapper) {
    watches.add(
        new Selection.Watch<>(
            requireNonNull(watched, "watched"),
            requireNonNull(labelSelector, "labelSelector"),
            requireNonNull(mapper, "mapper")));
    return self();
  }

  /** Looks up a shoot's owner with this resolver, in place of the system's. */
  @CanIgnoreReturnValue
  public final B ownerCheck(TxtResolver resolver) {
    return ownerCheck(resolver, OWNER_INTERVAL);
  }

  /**
   * Also sets how long an answer is reused, and how often running passes are checked. The default
   * is 30 s.
   */
  @CanIgnoreReturnValue
  public final B ownerCheck(TxtResolver resolver, Duration interval) {
    Durations.requirePositive("the interval", interval);
    this.ownerCheck = OwnerCheckSettings.of(requireNonNull(resolver, "resolver"), interval);
    return self();
  }

  /**
   * Switches the owner check off. Today's Gardener writes no owner records, so it changes nothing
   * there.
   */
  @CanIgnoreReturnValue
  public final B withoutOwnerCheck() {
    this.ownerCheck = null;
    return self();
  }

  /** The source of the times in the status. */
  @CanIgnoreReturnValue
  public final B clock(Clock clock) {
    this.clock = requireNonNull(clock, "clock");
    return self();
  }

  /** The controller. Later changes to this builder do not affect it. */
  public final Controller build() {
    return new Built<>(
        new Loop.Settings(name, workers, timeLimit, backoff),
        new Provider<>(kind, actuator, configValidator(), knownCodes, ownerCheck, clock),
        new Selection<>(
            type, classes, ignoreAnnotation, onClusterChange, filter, List.copyOf(watches)));
  }

  /** This builder, as its own type. */
  protected abstract B self();

  /** The validator, for the kinds that have one. */
  protected ConfigValidator<R> configValidator() {
    return (resource, context) -> List.of();
  }

  private record Built<R extends ExtensionResource<?, ?>>(
      Loop.Settings settings, Provider<R> provider, Selection<R> selection) implements Controller {
    @Override
    public String name() {
      return settings.name();
    }

    @Override
    public List<Class<? extends HasMetadata>> kinds() {
      return List.of(provider.kind().type(), Cluster.class);
    }

    @Override
    public void install(Manager manager) {
      Lifecycle.install(manager, settings, provider, selection);
    }
  }
}
