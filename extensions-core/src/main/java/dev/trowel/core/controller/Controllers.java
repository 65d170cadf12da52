package dev.trowel.core.controller;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.runtime.Landscape;
import dev.trowel.core.internal.runtime.LeaseSettings;
import dev.trowel.core.internal.runtime.RuntimeOptions;
import dev.trowel.core.internal.runtime.Supervisor;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs controllers inside any program that has a fabric8 client.
 *
 * <p>They never exit the JVM, close the client or change global state, and their threads end when
 * they are closed. Controllers that are started together share their caches.
 */
public final class Controllers {
  private Controllers() {}

  /** Starts controllers without leader election; see {@link Builder#start()}. */
  public static RunningControllers start(KubernetesClient client, Controller... controllers) {
    return builder(client).with(controllers).start();
  }

  /** One controller that runs several. Their queues keep their own names. */
  public static Controller combine(String name, List<Controller> parts) {
    return new Combination(name, List.copyOf(parts));
  }

  /** For more options. */
  public static Builder builder(KubernetesClient client) {
    return new Builder(requireNonNull(client, "client"));
  }

  /** Collects controllers and options. Not thread-safe. */
  public static final class Builder {
    private final KubernetesClient client;
    private final Map<String, Controller> controllers = new LinkedHashMap<>();
    private @Nullable LeaseSettings lease;
    private Optional<String> gardenerVersion = Optional.empty();
    private Optional<ApiClient> garden = Optional.empty();

    private Builder(KubernetesClient client) {
      this.client = client;
    }

    /** Adds controllers, whose names must differ. */
    @CanIgnoreReturnValue
    public Builder with(Controller... more) {
      for (Controller controller : more) {
        checkArgument(
            controllers.putIfAbsent(controller.name(), controller) == null,
            "two controllers are named \"%s\"; give one another name in its builder",
            controller.name());
      }
      return this;
    }

    /**
     * Works only while this replica holds the given Lease. If it loses the Lease, its passes are
     * cancelled and it competes again.
     */
    @CanIgnoreReturnValue
    public Builder leaderElection(String namespace, String leaseName) {
      lease = LeaseSettings.of(namespace, leaseName);
      return this;
    }

    /** Tells actuators the gardenlet's version, such as {@code v1.150.0}. */
    @CanIgnoreReturnValue
    public Builder gardenerVersion(String version) {
      gardenerVersion = Optional.of(version).filter(given -> !given.isEmpty());
      return this;
    }

    /** Gives actuators a client for the garden. It is never closed here. */
    @CanIgnoreReturnValue
    public Builder garden(KubernetesClient gardenClient) {
      garden = Optional.of(ApiClient.of(gardenClient));
      return this;
    }

    /**
     * Checks CRDs and permissions, and returns while the controllers start in the background.
     *
     * @throws IllegalStateException if the server cannot be reached, or lacks a CRD or a permission
     */
    public RunningControllers start() {
      checkArgument(!controllers.isEmpty(), "there is no controller to start");
      Controller all = combine("all", List.copyOf(controllers.values()));
      return new RunningControllers(
          Supervisor.start(
              client,
              all::serve,
              all::install,
              RuntimeOptions.embedded(lease)
                  .with(new Landscape(gardenerVersion, Suppliers.ofInstance(garden)))));
    }
  }
}
