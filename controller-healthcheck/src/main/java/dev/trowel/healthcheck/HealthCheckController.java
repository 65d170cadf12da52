package dev.trowel.healthcheck;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.internal.runtime.Loop;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.internal.time.Durations;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.ExtensionResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Builds a controller that checks the objects of one kind and type again and again. It writes only
 * {@code status.conditions}. The gardenlet trusts those only while the extension's heartbeat is
 * fresh, which the runner sees to.
 */
public final class HealthCheckController {
  private HealthCheckController() {}

  /** Starts the description of a controller for a kind and a {@code spec.type}. */
  public static <R extends ExtensionResource<?, ?>> Builder<R> builder(Class<R> kind, String type) {
    checkArgument(!type.isBlank(), "the provider type must not be blank");
    return new Builder<>(kind, type);
  }

  /**
   * The options of a health-check controller. Not thread-safe.
   *
   * @param <R> the extension kind
   */
  public static final class Builder<R extends ExtensionResource<?, ?>> {
    private final Class<R> kind;
    private final String type;
    private final List<Map.Entry<String, HealthCheck<R>>> checks = new ArrayList<>();
    private final Set<String> removed = new HashSet<>();
    private String name;
    private int workers = 5;
    private Duration period = Duration.ofSeconds(30);
    private Set<ExtensionClass> classes = Set.of(ExtensionClass.SHOOT);
    private Clock clock = Clock.systemUTC();

    private Builder(Class<R> kind, String type) {
      this.kind = kind;
      this.type = type;
      this.name = "healthcheck-" + HasMetadata.getKind(kind).toLowerCase(Locale.ROOT);
    }

    /** Adds a check to a type of condition, such as one of {@link ConditionTypes}. */
    @CanIgnoreReturnValue
    public Builder<R> check(String conditionType, HealthCheck<R> check) {
      checkArgument(!conditionType.isBlank(), "the type of a condition must not be blank");
      checks.add(Map.entry(conditionType, check));
      return this;
    }

    /** Removes a type of condition that an earlier version of the provider wrote. */
    @CanIgnoreReturnValue
    public Builder<R> removeCondition(String conditionType) {
      removed.add(requireNonNull(conditionType, "conditionType"));
      return this;
    }

    /** The time between runs, and the most that the checks of one run get. The default is 30 s. */
    @CanIgnoreReturnValue
    public Builder<R> syncPeriod(Duration period) {
      Durations.requirePositive("the sync period", period);
      this.period = period;
      return this;
    }

    /**
     * The name in flags, logs and metrics. By default it is {@code healthcheck-} and the kind in
     * lower case.
     */
    @CanIgnoreReturnValue
    public Builder<R> name(String name) {
      this.name = Loop.Settings.checkedName(name);
      return this;
    }

    /** How many objects are checked at once. The default is 5. */
    @CanIgnoreReturnValue
    public Builder<R> workers(int workers) {
      this.workers = Loop.Settings.checkedWorkers(workers);
      return this;
    }

    /** The values of {@code spec.class} that are served. The default is {@code shoot} alone. */
    @CanIgnoreReturnValue
    public Builder<R> extensionClasses(ExtensionClass... classes) {
      checkArgument(classes.length > 0, "at least one extension class is needed");
      this.classes = Set.copyOf(List.of(classes));
      return this;
    }

    /** The source of the times in the conditions. */
    @CanIgnoreReturnValue
    public Builder<R> clock(Clock clock) {
      this.clock = requireNonNull(clock, "clock");
      return this;
    }

    /** The controller. Later changes to this builder do not affect it. */
    public Controller build() {
      checkState(!checks.isEmpty(), "%s has no check", name);
      return new Built<>(
          kind,
          type,
          List.copyOf(checks),
          Set.copyOf(removed),
          name,
          workers,
          period,
          classes,
          clock);
    }
  }

  record Built<R extends ExtensionResource<?, ?>>(
      Class<R> kind,
      String type,
      List<Map.Entry<String, HealthCheck<R>>> checks,
      Set<String> removed,
      String name,
      int workers,
      Duration period,
      Set<ExtensionClass> classes,
      Clock clock)
      implements Controller {
    @Override
    public List<Class<? extends HasMetadata>> kinds() {
      return List.of(kind, Cluster.class);
    }

    @Override
    public void install(Manager manager) {
      new Checker<>(manager, this).install();
    }
  }
}
