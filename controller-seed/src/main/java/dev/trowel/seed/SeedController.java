package dev.trowel.seed;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.components.image.ImageVector;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.ControllerBuilder;
import dev.trowel.core.internal.shared.name.Names;
import dev.trowel.core.internal.shared.time.Durations;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Seed;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.core.version.Versions;
import dev.trowel.seed.bootstrap.Bootstrapper;
import dev.trowel.seed.manifests.DefaultBootstrapper;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Builds the controller that bootstraps the clusters of some Seeds, reports on them, and keeps a
 * Seed from being deleted while something depends on it. The controller runs against the garden,
 * and leaves a Seed alone if it has a gardenlet.
 */
public final class SeedController {
  /** The default name in logs, metrics and flags. */
  public static final String NAME = "seed";

  private SeedController() {}

  /**
   * A builder for the controller.
   *
   * @param clients how to reach the Seeds' clusters
   * @param seedNames the Seeds that the controller serves
   */
  public static Builder builder(SeedClientProvider clients, String... seedNames) {
    checkArgument(seedNames.length > 0, "name at least one Seed");
    Stream.of(seedNames).forEach(name -> Names.requireSubdomain(name, "a Seed"));
    return new Builder(
        requireNonNull(clients, "clients"), Stream.of(seedNames).distinct().toList());
  }

  /**
   * The options of a Seed controller. By default it is named {@code seed}, has one worker for each
   * Seed, cancels a reconcile after 1 hour, retries every 15 seconds, and uses the system's clock.
   * Not thread-safe.
   */
  public static final class Builder extends ControllerBuilder<Builder> {
    private static final Duration RETRY = Duration.ofSeconds(15);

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
    private Duration waitForShoots = Duration.ofSeconds(15);
    private Duration waitForBuckets = Duration.ofSeconds(5);
    private Map<String, String> environment = System.getenv();

    private Builder(SeedClientProvider clients, List<String> names) {
      super(
          QueueOptions.named(NAME)
              .withWorkers(names.size())
              .withTimeLimit(Duration.ofHours(1))
              .withBackoff(RETRY, RETRY));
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

    /**
     * Sets what prepares the seed clusters. The default is {@link DefaultBootstrapper} with no
     * manifests.
     */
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
     * Sets the capacity of the Seeds and the reserved part of it, as Kubernetes quantities. The
     * scheduler enforces {@code shoots}.
     */
    @CanIgnoreReturnValue
    public Builder capacity(Map<String, String> total, Map<String, String> reserved) {
      this.capacity = Capacity.of(total, reserved);
      return this;
    }

    /**
     * Sets what {@code status.gardener} says. By default it is a random id, the host's name and
     * Trowel's version.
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

    /** The time between reconciles. The default is 1 minute. */
    @CanIgnoreReturnValue
    public Builder syncPeriod(Duration period) {
      this.syncPeriod = positive(period);
      return this;
    }

    /** A back-off that does not grow. The default is 15 seconds. */
    @CanIgnoreReturnValue
    public Builder retryPeriod(Duration period) {
      return backoff(positive(period), period);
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

    @CanIgnoreReturnValue
    Builder environment(Map<String, String> variables) {
      this.environment = variables;
      return this;
    }

    /**
     * Builds the controller.
     *
     * @throws IllegalArgumentException if an override of the image vector cannot be read.
     */
    @Override
    public Controller build() {
      SeedSettings settings =
          new SeedSettings(
              options(),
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
              waitForShoots,
              waitForBuckets,
              clock());
      return Controller.of(
          options().name(),
          List.of(Seed.class, Shoot.class, GardenKinds.BackupBucket.class),
          setup -> SeedReconciler.install(setup, settings));
    }

    private static Duration positive(Duration duration) {
      return Durations.requirePositive("the duration", duration);
    }
  }
}
