package dev.trowel.testkit;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import dev.trowel.interop.OneAtATime;
import dev.trowel.interop.landscape.Access;
import dev.trowel.interop.landscape.Kind;
import dev.trowel.interop.landscape.Program;
import dev.trowel.interop.landscape.Server;
import dev.trowel.interop.landscape.ShootNodes;
import dev.trowel.interop.landscape.Workspace;
import dev.trowel.testkit.internal.machines.MachineKind;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * The real machine-controller-manager with Gardener's local driver, one pair for each test. The
 * garden's cluster plays the seed, the shoot and the cloud.
 */
@ExtendWith(OneAtATime.class)
@Execution(ExecutionMode.CONCURRENT)
class RealMachineManagerTest extends MachineManagerBehaviour {
  private static final AtomicInteger ADDRESSES = new AtomicInteger();
  private static Server cluster;

  private ShootNodes nodes;
  private List<Program> programs = List.of();

  @BeforeAll
  static void installCrds() {
    cluster = Server.named("garden");
    cluster.installCrds("machine.sapcloud.io");
  }

  @AfterAll
  static void disconnect() {
    cluster.close();
  }

  @BeforeEach
  void start(TestInfo test) {
    api = cluster.api();
    namespace = cluster.createNamespace("machines");
    Workspace.write(Workspace.LOGS.resolve("suites/" + namespace + ".test"), test.getDisplayName());
    nodes = new ShootNodes(cluster, cluster, cluster, namespace);
    String cloud = Access.in(Workspace.kubeconfig("garden")).base64();
    put(MachineKind.SECRET, "cloudprovider", "data: {kubeconfig: " + cloud + "}");
    createClasses();
    startManager();
  }

  @AfterEach
  void stop() {
    stopManager();
    nodes.close();
  }

  @Override
  Set<String> vms() {
    return cluster.list(Kind.POD.in(namespace)).stream()
        .map(vm -> vm.labels().get("machine"))
        .collect(toSet());
  }

  @Override
  void holdNewMachines() {
    labelNamespace(ShootNodes.HOLD, "'true'");
  }

  @Override
  void releaseMachines() {
    labelNamespace(ShootNodes.HOLD, "null");
  }

  /** The driver's VMs are privileged pods. */
  @Override
  String refuseNewVms() {
    labelNamespace("pod-security.kubernetes.io/enforce", "baseline");
    return "violates PodSecurity";
  }

  @Override
  void selectForUpdate(String machine) {
    cluster.patch(
        cluster.get(Kind.NODE, "", get(MachineKind.MACHINE, machine).labels().get("node")),
        "metadata: {labels: {node.machine.sapcloud.io/selected-for-update: 'true'}}");
  }

  @Override
  void stopManager() {
    programs.forEach(Program::close);
  }

  @Override
  void startManager() {
    programs =
        List.of(
            launch("machine-controller-manager"),
            launch(
                "machine-controller-manager-provider-local",
                "--machine-safety-orphan-vms-period=10s"));
  }

  @Override
  ConditionFactory await() {
    return Awaitility.await(namespace)
        .failFast(() -> programs.forEach(Program::requireAlive))
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofSeconds(1));
  }

  private Program launch(String program, String... flags) {
    List<String> command =
        Lists.newArrayList(
            Workspace.program(program),
            "--control-kubeconfig=" + Workspace.kubeconfig("garden"),
            "--target-kubeconfig=" + Workspace.kubeconfig("garden"),
            "--namespace=" + namespace,
            "--address=127.0.2." + ADDRESSES.incrementAndGet(),
            "--leader-elect=false",
            "--v=3");
    command.addAll(List.of(flags));
    return new Program("suites/" + namespace + "." + program, command);
  }

  private void labelNamespace(String key, String value) {
    cluster.patch(
        cluster.get(Kind.NAMESPACE, "", namespace),
        "metadata: {labels: {%s: %s}}".formatted(key, value));
  }
}
