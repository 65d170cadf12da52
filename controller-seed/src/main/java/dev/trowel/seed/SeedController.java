package dev.trowel.seed;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.internal.json.Json;
import dev.trowel.core.internal.runtime.Loop;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.internal.time.Durations;
import dev.trowel.core.model.Seed;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.version.Versions;
import dev.trowel.seed.bootstrap.Bootstrapper;
import dev.trowel.seed.image.ImageVector;
import dev.trowel.seed.manifests.DefaultBootstrapper;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Builds the controller that bootstraps the clusters of some Seeds, reports on them, and lets none
 * go while something depends on it. It runs against the garden, and stands down for a Seed that has
 * a gardenlet.
 */
public final class SeedController {
  /** The default name in logs, metrics and flags. */
  public static final String NAME = "seed";

  private SeedController() {}

  /**
   * Starts a controller's description.
   *
   * @param clients how to reach the Seeds' clusters
   * @param seedNames the Seeds that it serves
   */
  public static Builder builder(SeedClientProvider clients, String... seedNames) {
    checkArgument(seedNames.length > 0, "name at least one Seed");
    Stream.of(seedNames)
        .forEach(
            name ->
                checkArgument(
                    name.matches("[a-z0-9]([a-z0-9.-]*[a-z0-9])?"),
                    "\"%s\" is not the name of a Seed",
                    name));
    return new Builder(
        requireNonNull(clients, "clients"), Stream.of(seedNames).distinct().toList());
  }

  /** The options of a Seed controller. Not thread-safe. */
  public static final class Builder {
    private final SeedClientProvider clients;
    private final List<String> names;
    private Bootstrapper bootstrapper = DefaultBootstrapper.builder().build();
    private ImageVector images = ImageVector.empty();
    private String floor = "1.32";
    private Capacity capacity = Capacity.NONE;
    private Map<String, String> identity =
        Map.of(
            "id",
            (UUID.randomUUID() + "" + UUID.randomUUID()).replace("-", ""),
            "name",
            System.getenv().getOrDefault("HOSTNAME", "trowel"),
            "version",
            requireNonNullElse(
                SeedController.class.getPackage().getImplementationVersion(), "0.0.0"));
    private boolean heartbeat;
    private Duration syncPeriod = Duration.ofMinutes(1);
    private Duration retry = Duration.ofSeconds(15);
    private Duration waitForShoots = Duration.ofSeconds(15);
    private Duration waitForBuckets = Duration.ofSeconds(5);
    private Duration timeLimit = Duration.ofHours(1);
    private Clock clock = Clock.systemUTC();
    private Map<String, String> environment = System.getenv();
    private String name = NAME;

    private Builder(SeedClientProvider clients, List<String> names) {
      this.clients = clients;
      this.names = names;
    }

    /**
     * Sets what a YAML file says. A mistake in it raises an {@link IllegalArgumentException} that
     * names the file and the key.
     */
    @CanIgnoreReturnValue
    public Builder configFile(Path file) {
      SeedConfigFile.apply(file, this);
      return this;
    }

    /** What prepares the clusters. The default is {@link DefaultBootstrapper} with no manifests. */
    @CanIgnoreReturnValue
    public Builder bootstrapper(Bootstrapper bootstrapper) {
      this.bootstrapper = requireNonNull(bootstrapper, "bootstrapper");
      return this;
    }

    /** The image vector. The overrides that the environment names are laid over it. */
    @CanIgnoreReturnValue
    public Builder images(ImageVector images) {
      this.images = requireNonNull(images, "images");
      return this;
    }

    /** The oldest Kubernetes that is bootstrapped. The default is 1.32. */
    @CanIgnoreReturnValue
    public Builder minimumKubernetesVersion(String version) {
      Versions.normalize(version);
      this.floor = version;
      return this;
    }

    /**
     * What the Seeds offer, and what of it is held back, as Kubernetes quantities. The scheduler
     * enforces {@code shoots}.
     */
    @CanIgnoreReturnValue
    public Builder capacity(Map<String, String> total, Map<String, String> reserved) {
      this.capacity = Capacity.of(total, reserved);
      return this;
    }

    /**
     * What {@code status.gardener} says. By default it is a random id, the host's name and Trowel's
     * version.
     */
    @CanIgnoreReturnValue
    public Builder identity(String id, String name, String version) {
      checkArgument(
          !id.isEmpty() && !name.isEmpty() && !version.isEmpty(),
          "no part of the identity may be empty");
      this.identity = Map.of("id", id, "name", name, "version", version);
      return this;
    }

    /**
     * Renews each Seed's Lease and sets {@code GardenletReady}. Off by default, because it invites
     * Shoots that nothing here reconciles.
     */
    @CanIgnoreReturnValue
    public Builder heartbeat(boolean on) {
      this.heartbeat = on;
      return this;
    }

    /** The time between passes. The default is 1 minute. */
    @CanIgnoreReturnValue
    public Builder syncPeriod(Duration period) {
      this.syncPeriod = positive(period);
      return this;
    }

    /** The delay after an error. The default is 15 seconds. */
    @CanIgnoreReturnValue
    public Builder retryPeriod(Duration period) {
      this.retry = positive(period);
      return this;
    }

    /**
     * The delays while a deletion is blocked. The defaults are 15 seconds for Shoots and 5 for
     * BackupBuckets.
     */
    @CanIgnoreReturnValue
    public Builder blockedPeriods(Duration byShoots, Duration byBuckets) {
      this.waitForShoots = positive(byShoots);
      this.waitForBuckets = positive(byBuckets);
      return this;
    }

    /** How long one pass may run before it is cancelled. The default is 1 hour. */
    @CanIgnoreReturnValue
    public Builder timeLimit(Duration limit) {
      this.timeLimit = positive(limit);
      return this;
    }

    /** The source of the time. */
    @CanIgnoreReturnValue
    public Builder clock(Clock clock) {
      this.clock = requireNonNull(clock, "clock");
      return this;
    }

    @CanIgnoreReturnValue
    Builder environment(Map<String, String> variables) {
      this.environment = variables;
      return this;
    }

    /** The name in logs, metrics and flags. Two such controllers in one process need two names. */
    @CanIgnoreReturnValue
    public Builder name(String name) {
      this.name = Loop.Settings.checkedName(name);
      return this;
    }

    /**
     * The controller, or an {@link IllegalArgumentException} if an override of the image vector
     * cannot be read.
     */
    public Controller build() {
      return new Built(
          new SeedSettings(
              name,
              names,
              clients,
              bootstrapper,
              images.withEnvironment(environment),
              floor,
              !"true".equals(environment.get("EXPERIMENTAL_DISABLE_KUBERNETES_VERSION_CHECK")),
              capacity,
              (ObjectNode) Json.tree(identity),
              heartbeat,
              syncPeriod,
              retry,
              waitForShoots,
              waitForBuckets,
              timeLimit,
              clock));
    }

    private static Duration positive(Duration duration) {
      Durations.requirePositive("the duration", duration);
      return duration;
    }
  }

  private record Built(SeedSettings settings) implements Controller {
    @Override
    public String name() {
      return settings.controllerName();
    }

    @Override
    public List<Class<? extends HasMetadata>> kinds() {
      return List.of(Seed.class, Shoot.class, GardenKinds.BackupBucket.class);
    }

    @Override
    public void install(Manager manager) {
      SeedReconciler.install(manager, settings);
    }
  }
}
