package dev.trowel.examples.embedded;

import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.infrastructure.InfrastructureController;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import java.util.concurrent.CompletableFuture;

/**
 * Runs the operator's own reconciler and a Trowel controller on one client, in one replica of many.
 */
public final class EmbeddedOperator {
  private EmbeddedOperator() {}

  /** Takes the namespace of the Leases and the name of this replica. */
  public static void main(String[] args) {
    if (args.length != 2) {
      System.err.println("Usage: embedded-operator NAMESPACE REPLICA_NAME");
      System.exit(2);
    }
    String namespace = args[0];
    String replica = args[1];
    KubernetesClient client = new KubernetesClientBuilder().build();

    CompletableFuture<Boolean> leading = new CompletableFuture<>();
    var election =
        LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration("embedded-operator")
            .withLeaseNamespace(namespace)
            .withIdentity(replica)
            .withLeaderCallbacks(
                new LeaderCallbacks(() -> leading.complete(true), () -> {}, leader -> {}))
            .build();
    Operator operator =
        new Operator(
            settings ->
                settings.withKubernetesClient(client).withLeaderElectionConfiguration(election));
    operator.register(new GreetingReconciler(replica));
    operator.start();
    System.out.println(replica + " has started");

    // These lines add Trowel. Waiting for the SDK's election keeps all work on one replica.
    // Trowel's
    // own Lease stops its calls in time even if a request of that election hangs.
    leading.join();
    RunningControllers trowel =
        Controllers.builder(client)
            .with(
                InfrastructureController.builder("embedded", new SigningActuator(replica)).build())
            .leaderElection(namespace, "embedded-operator-trowel")
            .start();

    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  trowel.close(); // First, since the SDK closes the client.
                  operator.stop();
                }));
  }
}
