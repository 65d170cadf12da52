package dev.trowel.healthcheck;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.ControllerBuilder;
import dev.trowel.core.internal.shared.controller.ServesExtensions;
import dev.trowel.core.internal.shared.time.Durations;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.core.reconcile.Setup;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Builds a controller that periodically checks the health of the objects of one kind and type. It
 * writes only {@code status.conditions}. The gardenlet trusts the conditions only while the
 * extension's heartbeat is fresh; the runner sends the heartbeat.
 */
public final class HealthCheckController {
  private HealthCheckController() {}

  /** Returns a builder of a controller for a kind and a {@code spec.type}. */
  public static <R extends ExtensionResource<?, ?>> Builder<R> builder(Class<R> kind, String type) {
    checkArgument(!type.isBlank(), "the provider type must not be blank");
    return new Builder<>(kind, type);
  }

  /**
   * The options of a health-check controller. By default the name is {@code healthcheck-} and the
   * kind in lower case, there are five workers, the time limit is two sync periods, and the
   * back-off grows from 100 ms to one sync period. Not thread-safe.
   */
  public static final class Builder<R extends ExtensionResource<?, ?>>
      extends ControllerBuilder<Builder<R>> {
    private final Class<R> kind;
    private final String type;
    private final List<Map.Entry<String, HealthCheck<R>>> checks = new ArrayList<>();
    private final Set<String> removed = new HashSet<>();
    private Duration period = Duration.ofSeconds(30);
    private Set<ExtensionClass> classes = Set.of(ExtensionClass.SHOOT);
    private boolean timeLimitGiven;
    private boolean backoffGiven;

    private Builder(Class<R> kind, String type) {
      super(
          QueueOptions.named("healthcheck-" + HasMetadata.getKind(kind).toLowerCase(Locale.ROOT)));
      this.kind = kind;
      this.type = type;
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

    /**
     * Sets the time between two runs of the checks. The default is 30 s. A run may take one period,
     * but at most half of the time limit.
     */
    @CanIgnoreReturnValue
    public Builder<R> syncPeriod(Duration period) {
      this.period = Durations.requirePositive("the sync period", period);
      return this;
    }

    /**
     * Sets the values of {@code spec.class} that are served. The default is {@code shoot} alone.
     */
    @CanIgnoreReturnValue
    public Builder<R> extensionClasses(ExtensionClass... classes) {
      checkArgument(classes.length > 0, "at least one extension class is needed");
      this.classes = Set.copyOf(List.of(classes));
      return this;
    }

    @Override
    @CanIgnoreReturnValue
    public Builder<R> timeLimit(Duration limit) {
      timeLimitGiven = true;
      return super.timeLimit(limit);
    }

    @Override
    @CanIgnoreReturnValue
    public Builder<R> backoff(Duration initial, Duration ceiling) {
      backoffGiven = true;
      return super.backoff(initial, ceiling);
    }

    @Override
    public Controller build() {
      checkState(!checks.isEmpty(), "%s has no check", options().name());
      QueueOptions queue =
          timeLimitGiven ? options() : options().withTimeLimit(period.multipliedBy(2));
      if (!backoffGiven) {
        queue = queue.withBackoff(Comparators.min(period, Duration.ofMillis(100)), period);
      }
      var settings =
          new Checker.Settings<>(
              kind, type, List.copyOf(checks), Set.copyOf(removed), queue, period, clock());
      return new Built(settings, classes);
    }
  }

  private record Built(Checker.Settings<?> settings, Set<ExtensionClass> classes)
      implements ServesExtensions {
    @Override
    public String name() {
      return settings.queue().name();
    }

    @Override
    public List<Class<? extends HasMetadata>> kinds() {
      return List.of(settings.kind(), Cluster.class);
    }

    @Override
    public ServesExtensions withClasses(Set<ExtensionClass> others) {
      return new Built(settings, Set.copyOf(others));
    }

    @Override
    public void install(Setup setup) {
      new Checker<>(setup, settings, classes).start(setup);
    }
  }
}
