package dev.trowel.interop.landscape;

import com.google.common.collect.Lists;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.internal.server.ServerFlags;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Starts Kubernetes's own programs. */
public final class Kubernetes {
  /** The etcd of Gardener's API server and of all shoots. */
  static final String ETCD = "http://127.0.0.1:2379";

  static final List<String> CHEAP_API_SERVER =
      List.of(
          "--enable-priority-and-fairness=false",
          "--feature-gates=WatchList=false,SizeBasedListCostEstimate=false");

  static final List<String> WORKLOADS =
      List.of("deployment", "replicaset", "statefulset", "daemonset", "root-ca-cert-publisher");

  private Kubernetes() {}

  static void startEtcd() {
    List<String> command = new ArrayList<>();
    command.add(LocalApiServer.program("etcd").orElseThrow().toString());
    command.addAll(ServerFlags.etcd(Workspace.ROOT.resolve("etcd"), ETCD, "http://127.0.0.1:2380"));
    new Daemon("etcd").supervise(command, Map.of());
  }

  /** Starts one of the test kit's servers with an audit log, and writes its kubeconfig. */
  public static LocalApiServer startApiServer(String name, String... flags) {
    Path policy =
        Workspace.write(
            Workspace.ROOT.resolve("audit-policy.yaml"),
            Workspace.template("audit-policy.yaml", Map.of()));
    List<String> all = new ArrayList<>(CHEAP_API_SERVER);
    all.add("--audit-policy-file=" + policy);
    all.add("--audit-log-path=" + auditLog(name));
    all.add("--audit-log-maxsize=10000");
    all.addAll(List.of(flags));
    LocalApiServer server = LocalApiServer.start(all);
    Access.to(server).writeTo(Workspace.kubeconfig(name));
    return server;
  }

  public static Path auditLog(String cluster) {
    return Workspace.LOGS.resolve("audit-" + cluster + ".log");
  }

  /** The command for a controller manager that cleans up, and has these further controllers. */
  static List<String> controllerManager(Path kubeconfig, List<String> controllers) {
    return Lists.newArrayList(
        "kube-controller-manager",
        "--kubeconfig=" + kubeconfig,
        "--leader-elect=false",
        "--secure-port=0",
        "--kube-api-qps=200",
        "--kube-api-burst=300",
        "--controllers=namespace,garbagecollector," + String.join(",", controllers));
  }
}
