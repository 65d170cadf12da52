package dev.trowel.testkit;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.interop.OneAtATime;
import dev.trowel.interop.landscape.Program;
import dev.trowel.interop.landscape.SelfSigned;
import dev.trowel.interop.landscape.Server;
import dev.trowel.interop.landscape.Workspace;
import dev.trowel.testkit.ResourceManager.Health;
import dev.trowel.testkit.internal.Yaml;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * The real resource manager, once for the class {@code seed} and once for a shoot. The garden's
 * cluster plays both, since it has no resource manager and no Deployment controller of its own.
 */
@ExtendWith(OneAtATime.class)
class RealResourceManagerTest extends ResourceManagerBehaviour {
  private static Server cluster;
  private static List<Program> managers;

  @BeforeAll
  static void startManagers() {
    cluster = Server.named("garden");
    cluster.installCrds("resources.gardener.cloud");
    managers =
        List.of(
            startManager("seed", "127.0.1.1", "controllers: {resourceClass: seed}"),
            startManager(
                "shoot",
                "127.0.1.2",
                """
                controllers: {tokenRequestor: {enabled: true}}
                targetClientConnection: {namespaces: [kube-system]}
                """));
  }

  @AfterAll
  static void stopManagers() {
    managers.forEach(Program::close);
    cluster.close();
  }

  @BeforeEach
  void createNamespace() {
    deployer = new Deployer(cluster.api(), cluster.createNamespace("resources"));
  }

  @Override
  ApiClient shoot() {
    return cluster.api();
  }

  /** Does the work of the Deployment controller, whose pods the resource manager counts too. */
  @Override
  void setHealth(Health health) {
    cluster.apply(
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: web, namespace: %s, labels: {app: one}}
        spec: {containers: [{name: main, image: web}]}
        """
            .formatted(deployer.namespace()));
    AnyObject web = get(DEPLOYMENTS, "web");
    cluster.patchStatus(
        web,
        Yaml.object(
            """
            observedGeneration: %d
            conditions:
              - {type: Available, status: "%s"}
              - {type: Progressing, status: "True", reason: %s}
            """
                .formatted(
                    web.generation(),
                    health == Health.UNHEALTHY ? "False" : "True",
                    health == Health.PROGRESSING
                        ? "ReplicaSetUpdated"
                        : "NewReplicaSetAvailable")));
  }

  @Override
  ConditionFactory await() {
    return Awaitility.await()
        .failFast(() -> managers.forEach(Program::requireAlive))
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(200));
  }

  private static Program startManager(String role, String address, String settings) {
    String name = "resource-manager-for-" + role;
    String common =
        Workspace.template(
            "resource-manager.yaml",
            Map.of(
                "kubeconfig", Workspace.kubeconfig("garden"),
                "address", address,
                "certificates", SelfSigned.of(name, "CN=" + name).file().getParent()));
    Path config =
        Workspace.write(
            Workspace.ROOT.resolve("config/" + name + ".yaml"),
            MergePatch.apply(Yaml.object(common), Yaml.object(settings)).toString());
    return new Program(
        "suites/" + name,
        List.of(Workspace.program("gardener-resource-manager"), "--config=" + config));
  }
}
