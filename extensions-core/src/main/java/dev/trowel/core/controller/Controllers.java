package dev.trowel.core.controller;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.metrics.MicrometerMetrics;
import dev.trowel.core.internal.runtime.LeaseSettings;
import dev.trowel.core.internal.runtime.RuntimeMetrics;
import dev.trowel.core.internal.runtime.RuntimeOptions;
import dev.trowel.core.internal.runtime.Supervisor;
import dev.trowel.core.internal.runtime.WatchSettings;
import dev.trowel.core.internal.shared.controller.ServesExtensions;
import dev.trowel.core.internal.shared.host.Libraries;
import dev.trowel.core.internal.shared.name.Names;
import dev.trowel.core.internal.shared.time.Durations;
import dev.trowel.core.model.ExtensionClass;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs controllers inside any program that has a fabric8 client.
 *
 * <p>The controllers never exit the JVM, close the client or change global state, and their threads
 * end when they are closed. Controllers that are started together share their caches.
 *
 * <p>In a pod, the replicas elect a leader, and the leader of an extension sends the heartbeat that
 * the gardenlet expects. Both use Leases in the pod's namespace.
 */
public final class Controllers {
  private Controllers() {}

  /** Starts controllers with the defaults; see {@link Builder#start()}. */
  public static RunningControllers start(KubernetesClient client, Controller... controllers) {
    return builder(client).with(controllers).start();
  }

  /** Combines several controllers into one. Their work queues keep their own names. */
  public static Controller combine(String name, List<Controller> parts) {
    return new Combination(name, List.copyOf(parts));
  }

  /**
   * A builder, for more options than {@link #start} offers.
   *
   * @throws IllegalStateException if the host brings a version of a library that is too old
   */
  public static Builder builder(KubernetesClient client) {
    Libraries.check();
    return new Builder(requireNonNull(client, "client"));
  }

  /** Collects controllers and options. Not thread-safe. */
  public static final class Builder {
    private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(30);

    private final KubernetesClient client;
    private final Map<String, Controller> controllers = new LinkedHashMap<>();
    private final Map<String, Integer> workers = new HashMap<>();
    private Optional<String> name = Optional.empty();
    private Optional<String> namespace = Optional.empty();
    private Function<Combination, Optional<LeaseSettings>> lease = this::defaultLease;
    private Function<Combination, Optional<Heartbeat>> heartbeat = this::defaultHeartbeat;
    private Runnable onLeaseLost = () -> {};
    private Supplier<RuntimeMetrics> metrics = () -> RuntimeMetrics.NONE;
    private Duration shutdownTimeout = RuntimeOptions.SHUTDOWN_TIMEOUT;
    private Set<ExtensionClass> classes = Set.of();
    private @Nullable Boolean ignoreOperationAnnotation;
    private Optional<String> gardenerVersion = Optional.empty();
    private Supplier<Optional<ApiClient>> garden = Optional::empty;

    private Builder(KubernetesClient client) {
      this.client = client;
    }

    /** Adds controllers, whose names must differ. */
    @CanIgnoreReturnValue
    public Builder with(Controller... more) {
      for (Controller controller : more) {
        Controller other = controllers.putIfAbsent(controller.name(), controller);
        if (other != null) {
          // Another name would not help two that serve the same objects.
          new Combination("both", List.of(other, controller)).requireNoOverlap();
          throw new IllegalArgumentException(
              "two controllers are named \"%s\"; give one another name in its builder"
                  .formatted(controller.name()));
        }
      }
      return this;
    }

    /**
     * The extension's name, such as {@code provider-acme}. The name is the holder of the
     * heartbeat's Lease, and the replicas compete for the Lease {@code <name>-leader-election}. By
     * default the name is derived from the first controller, as in {@code
     * trowel-infrastructure-acme}.
     */
    @CanIgnoreReturnValue
    public Builder name(String extension) {
      Names.requireSubdomain(extension, "a Lease");
      name = Optional.of(extension);
      return this;
    }

    /**
     * The namespace for leader election and the heartbeat, in place of the pod's. Outside a pod,
     * setting a namespace turns both on.
     */
    @CanIgnoreReturnValue
    public Builder namespace(String leaseNamespace) {
      checkArgument(!leaseNamespace.isEmpty(), "the namespace must not be empty");
      namespace = Optional.of(leaseNamespace);
      return this;
    }

    /**
     * Elects the leader with the given Lease. The controllers work only on the leader. A replica
     * that loses the Lease cancels its reconciles and joins the next leader election.
     */
    @CanIgnoreReturnValue
    public Builder leaderElection(String namespace, String leaseName) {
      LeaseSettings given = LeaseSettings.of(namespace, leaseName);
      lease = all -> Optional.of(given);
      return this;
    }

    /**
     * Works without a Lease, even in a pod. Call this only if the host elects a leader itself, and
     * starts the controllers on that replica alone. The heartbeat is still sent.
     */
    @CanIgnoreReturnValue
    public Builder withoutLeaderElection() {
      lease = all -> Optional.empty();
      return this;
    }

    /** Runs an action when the Lease is lost, once the reconciles have been cancelled. */
    @CanIgnoreReturnValue
    public Builder onLeaseLost(Runnable action) {
      onLeaseLost = requireNonNull(action, "action");
      return this;
    }

    /**
     * Sends the heartbeat by renewing the Lease {@code gardener-extension-heartbeat} in the given
     * namespace. By default the heartbeat is sent every 30 seconds in the {@linkplain #namespace
     * replica's namespace}, if one of the controllers serves extension objects.
     */
    @CanIgnoreReturnValue
    public Builder heartbeat(String namespace, Duration interval) {
      checkArgument(!namespace.isEmpty(), "the heartbeat needs a namespace");
      checkArgument(
          interval.toSeconds() > 0,
          "the heartbeat's interval must be at least 1s, but is %s",
          Durations.format(interval));
      heartbeat = all -> Optional.of(new Heartbeat(nameOf(all), namespace, interval));
      return this;
    }

    /**
     * Sends no heartbeat. The gardenlet then sets each condition that this extension's health
     * checks report to {@code Unknown}, unless another process sends the heartbeat.
     */
    @CanIgnoreReturnValue
    public Builder withoutHeartbeat() {
      heartbeat = all -> Optional.empty();
      return this;
    }

    /**
     * Puts controller-runtime's metrics, and the controllers' own, into the host's registry. Only a
     * host that calls this method needs Micrometer.
     */
    @CanIgnoreReturnValue
    public Builder metrics(MeterRegistry registry) {
      metrics = MicrometerMetrics.in(requireNonNull(registry, "registry"));
      return this;
    }

    /**
     * How long {@link RunningControllers#close} waits for cancelled reconciles. The default is 20
     * seconds. Closing can take five seconds more, and must fit into the pod's grace period.
     */
    @CanIgnoreReturnValue
    public Builder shutdownTimeout(Duration timeout) {
      shutdownTimeout = Durations.requirePositive("the shutdown timeout", timeout);
      return this;
    }

    /** The values of {@code spec.class} that all controllers serve, whatever their builders say. */
    @CanIgnoreReturnValue
    public Builder extensionClasses(ExtensionClass... served) {
      checkArgument(served.length > 0, "at least one extension class is needed");
      classes = Set.copyOf(List.of(served));
      return this;
    }

    /**
     * Whether all controllers also reconcile every object at start-up and whenever its spec
     * changes, whatever their builders say.
     */
    @CanIgnoreReturnValue
    public Builder ignoreOperationAnnotation(boolean ignore) {
      ignoreOperationAnnotation = ignore;
      return this;
    }

    /** The number of worker slots of the named controller, whatever its builder says. */
    @CanIgnoreReturnValue
    public Builder workers(String controller, int count) {
      checkArgument(count > 0, "the workers of %s must be positive, but are %s", controller, count);
      workers.put(controller, count);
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
      Optional<ApiClient> given = Optional.of(ApiClient.of(gardenClient));
      garden = () -> given;
      return this;
    }

    /**
     * Asks for the garden's client whenever an actuator wants it. If the supplier throws, only the
     * reconcile that asked fails.
     */
    @CanIgnoreReturnValue
    public Builder gardenOnDemand(Supplier<Optional<KubernetesClient>> gardenClient) {
      requireNonNull(gardenClient, "gardenClient");
      garden = () -> gardenClient.get().map(ApiClient::of);
      return this;
    }

    /**
     * Checks CRDs and permissions, and returns while the controllers start in the background.
     *
     * @throws IllegalArgumentException if two controllers serve the same kind, type and class
     * @throws IllegalStateException if the server cannot be reached, or lacks a CRD or a permission
     */
    public RunningControllers start() {
      checkArgument(!controllers.isEmpty(), "there is no controller to start");
      Combination given = overruled(new Combination("all", List.copyOf(controllers.values())));
      given.requireNoOverlap();
      List<Controller> parts = new ArrayList<>(given.parts());
      heartbeat.apply(given).map(Heartbeat::controller).ifPresent(parts::add);
      Controller all = combine("all", parts);
      RuntimeOptions options =
          new RuntimeOptions(
              lease.apply(given).orElse(null),
              Map.copyOf(workers),
              WatchSettings.DEFAULT,
              metrics.get(),
              onLeaseLost,
              gardenerVersion,
              garden,
              shutdownTimeout);
      return new RunningControllers(Supervisor.start(client, all::serve, all::install, options));
    }

    private Combination overruled(Combination built) {
      Combination all = classes.isEmpty() ? built : built.withClasses(classes);
      return ignoreOperationAnnotation == null
          ? all
          : all.withOperationAnnotationIgnored(ignoreOperationAnnotation);
    }

    private Optional<LeaseSettings> defaultLease(Combination all) {
      return ownNamespace().map(own -> LeaseSettings.of(own, nameOf(all) + "-leader-election"));
    }

    private Optional<Heartbeat> defaultHeartbeat(Combination all) {
      return all.leaves().anyMatch(ServesExtensions.class::isInstance)
          ? ownNamespace().map(own -> new Heartbeat(nameOf(all), own, HEARTBEAT_INTERVAL))
          : Optional.empty();
    }

    private Optional<String> ownNamespace() {
      return namespace.or(() -> Identity.namespaceFor(client));
    }

    private String nameOf(Combination all) {
      return name.orElseGet(() -> Identity.nameAfter(all.leaves().findFirst().orElse(all)));
    }
  }
}
