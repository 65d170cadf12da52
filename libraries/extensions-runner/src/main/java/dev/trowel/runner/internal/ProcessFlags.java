package dev.trowel.runner.internal;

import dev.trowel.core.controller.Controllers;
import dev.trowel.core.internal.shared.host.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The flags of every process that runs controllers. Names and defaults are those of Gardener's
 * extensions.
 */
public final class ProcessFlags {
  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Option(
      names = "--leader-election",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "Work only while holding a Lease. Default: true.")
  boolean leaderElection = true;

  @Option(
      names = "--leader-election-id",
      paramLabel = "NAME",
      description = "The name of that Lease. Default: <name>-leader-election.")
  String leaderElectionId = "";

  @Option(
      names = "--leader-election-namespace",
      paramLabel = "NAME",
      description = "Its namespace. Default: $LEADER_ELECTION_NAMESPACE, then the pod's.")
  String leaderElectionNamespace = "";

  @Option(
      names = "--shutdown-timeout-seconds",
      paramLabel = "N",
      description = "How long a shutdown waits for cancelled reconciles. Default: 20.")
  @Nullable Integer shutdownSeconds;

  @Option(
      names = "--health-bind-address",
      paramLabel = "ADDRESS",
      description = "Serves /healthz and /readyz; 0 for none. Default: :8081.")
  String healthAddress = ":8081";

  @Option(
      names = "--metrics-bind-address",
      paramLabel = "ADDRESS",
      description = "Serves /metrics; 0 for none. Default: :8080.")
  String metricsAddress = ":8080";

  @Option(
      names = "--log-level",
      paramLabel = "LEVEL",
      description = "debug, info or error. Default: info.")
  Logs.Threshold logLevel = Logs.Threshold.INFO;

  @Option(
      names = "--log-format",
      paramLabel = "FORMAT",
      description = "json or text. Default: json.")
  Logs.Format logFormat = Logs.Format.JSON;

  /** The namespace that this process keeps its Leases in; empty if it is unknown. */
  public String ownNamespace() {
    return Stream.of(
            leaderElectionNamespace,
            System.getenv().getOrDefault("LEADER_ELECTION_NAMESPACE", ""),
            Pod.namespace().orElse(""))
        .filter(namespace -> !namespace.isEmpty())
        .findFirst()
        .orElse("");
  }

  /** Turns leader election off, for a process that writes nothing. */
  public void withoutLeaderElection() {
    leaderElection = false;
  }

  /** Sends the logs to standard error, as the flags say. */
  public void configureLogs() {
    Logs.configure(logLevel, logFormat);
  }

  /** A new client for the cluster that the flags name, which the caller closes. */
  public KubernetesClient connect() {
    return connection.connect();
  }

  /** Refuses a mistake in the flags before anything is connected, and returns their effect. */
  Consumer<Controllers.Builder> options(String processName) {
    if (leaderElection && ownNamespace().isEmpty()) {
      throw new UsageException(
          "leader election needs a namespace; pass --leader-election-namespace, or"
              + " --leader-election=false");
    }
    if (shutdownSeconds != null && shutdownSeconds <= 0) {
      throw new UsageException(
          "--shutdown-timeout-seconds must be positive, but is " + shutdownSeconds);
    }
    return builder -> {
      if (leaderElection) {
        builder.leaderElection(
            ownNamespace(),
            leaderElectionId.isEmpty() ? processName + "-leader-election" : leaderElectionId);
      } else {
        builder.withoutLeaderElection();
      }
      if (shutdownSeconds != null) {
        builder.shutdownTimeout(Duration.ofSeconds(shutdownSeconds));
      }
    };
  }
}
