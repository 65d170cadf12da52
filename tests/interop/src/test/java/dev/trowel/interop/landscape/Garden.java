package dev.trowel.interop.landscape;

import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The garden cluster with Gardener's API server and controller manager. It is the VMs' cloud too.
 */
final class Garden {
  private static final int PORT = 8443;
  private static final List<String> API_VERSIONS =
      List.of(
          "core/v1",
          "core/v1beta1",
          "operations/v1alpha1",
          "security/v1alpha1",
          "seedmanagement/v1alpha1");

  final Server server;

  /** A gardenlet does not start without a client certificate. */
  final Path gardenletKubeconfig;

  private final Path kubeconfig = Workspace.kubeconfig("garden");

  Garden() {
    SelfSigned proxy = SelfSigned.of("front-proxy", "CN=front-proxy");
    SelfSigned gardenlet = SelfSigned.of("gardenlet", "O=system:masters,CN=gardenlet");
    Kubernetes.startApiServer(
        "garden",
        "--client-ca-file=" + gardenlet.file(),
        "--proxy-client-cert-file=" + proxy.file(),
        "--proxy-client-key-file=" + proxy.keyFile(),
        "--requestheader-client-ca-file=" + proxy.file(),
        "--requestheader-allowed-names=front-proxy",
        "--requestheader-username-headers=X-Remote-User",
        "--requestheader-group-headers=X-Remote-Group",
        "--requestheader-extra-headers-prefix=X-Remote-Extra-");
    server = new Server(kubeconfig);
    gardenletKubeconfig =
        Access.in(kubeconfig)
            .withCertificate(gardenlet)
            .writeTo(Workspace.ROOT.resolve("config/gardenlet.kubeconfig"));
    startGardenerApiServer();
    new Daemon("kube-controller-manager-garden")
        .supervise(Kubernetes.controllerManager(kubeconfig, List.of("serviceaccount")), Map.of());
  }

  /** Fills the garden, and starts Gardener's controller manager. */
  void open(String zoneKey, List<Registration> registrations) {
    Waiting.until(
        "Gardener's API server takes objects",
        Duration.ofMinutes(2),
        () -> {
          server.apply(
              Workspace.template(
                  "garden.yaml",
                  Map.of("zoneKey", zoneKey, "kubernetesVersion", server.version())));
          Accounts.openForProject(server, "dev");
        });
    Accounts.setToken("backups", "valid");
    registrations.forEach(registration -> server.apply(registration.manifests()));
    Path config =
        Workspace.write(
            Workspace.ROOT.resolve("config/controller-manager.yaml"),
            Workspace.template("controller-manager.yaml", Map.of("garden", kubeconfig)));
    Daemon.CONTROLLER_MANAGER.supervise(
        List.of(Workspace.program("gardener-controller-manager"), "--config=" + config), Map.of());
  }

  private void startGardenerApiServer() {
    Waiting.until(
        "the garden says how to authenticate its requests",
        Duration.ofMinutes(1),
        () -> server.get(Kind.CONFIG_MAP, "kube-system", "extension-apiserver-authentication"));
    SelfSigned own = SelfSigned.of("gardener-apiserver", "CN=gardener-apiserver");
    new Daemon("gardener-apiserver")
        .supervise(
            List.of(
                Workspace.program("gardener-apiserver"),
                "--etcd-servers=" + Kubernetes.ETCD,
                "--bind-address=127.0.0.1",
                "--secure-port=" + PORT,
                "--tls-cert-file=" + own.file(),
                "--tls-private-key-file=" + own.keyFile(),
                "--kubeconfig=" + kubeconfig,
                "--authentication-kubeconfig=" + kubeconfig,
                "--authorization-kubeconfig=" + kubeconfig,
                "--cluster-identity=interop",
                "--workload-identity-token-issuer=https://issuer.interop.test",
                "--workload-identity-signing-key-file=" + own.keyFile(),
                "--enable-priority-and-fairness=false"),
            Map.of());
    server.apply(
        Workspace.template(
            "gardener-apiserver.yaml", Map.of("gardenerVersion", Workspace.gardenerVersion())));
    for (String apiVersion : API_VERSIONS) {
      List<String> parts = Splitter.on('/').splitToList(apiVersion);
      String group = parts.get(0) + ".gardener.cloud";
      server.apply(
          Workspace.template(
              "api-service.yaml", Map.of("group", group, "version", parts.get(1), "port", PORT)));
    }
    for (String apiVersion : API_VERSIONS) {
      String path = "/apis/" + apiVersion.replace("/", ".gardener.cloud/");
      Waiting.until(
          path + " is served",
          Duration.ofMinutes(2),
          () -> server.api().withoutRepeats().send("GET", path, "application/json", null));
    }
  }
}
