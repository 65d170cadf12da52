package dev.trowel.interop.landscape;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.internal.Yaml;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The local command that stands for a container, if its program really runs here. */
final class Commands {
  /** The token of an administrator in every shoot. */
  static final String SHOOT_TOKEN = UUID.randomUUID().toString();

  private static final String RESOURCE_MANAGER = "gardener-resource-manager";
  static final String API_SERVER = "kube-apiserver";
  private static final String CONTROLLER_MANAGER = "kube-controller-manager";
  private static final String MACHINE_MANAGER = "machine-controller-manager";
  private static final String MACHINE_DRIVER = "machine-controller-manager-local";

  /** The other flags need the VPN, or an etcd of the shoot's own. */
  private static final Pattern API_SERVER_FLAGS =
      Pattern.compile(
          "--(tls-cert-file|tls-private-key-file|client-ca-file|api-audiences|secure-port"
              + "|service-cluster-ip-range|service-account-(issuer|key-file|signing-key-file))=.*");

  private final Server seed;
  private final List<Registration> registrations;

  Commands(Server seed, List<Registration> registrations) {
    this.seed = seed;
    this.registrations = registrations;
  }

  boolean runs(AnyObject pod) {
    return extensionOf(pod).isPresent()
        || Set.of(RESOURCE_MANAGER, API_SERVER, CONTROLLER_MANAGER, MACHINE_MANAGER).stream()
            .anyMatch(name -> pod.name().startsWith(name + "-"));
  }

  Optional<List<String>> of(AnyObject pod, JsonNode container, Sandbox sandbox) {
    List<String> flags =
        Stream.of("command", "args")
            .flatMap(field -> container.path(field).valueStream())
            .map(argument -> sandbox.translate(argument.asText()))
            .toList();
    Optional<Registration> extension = extensionOf(pod);
    if (extension.isPresent()) {
      boolean isFirst = container.equals(pod.json().at("/spec/containers/0"));
      return extension.filter(it -> isFirst).map(it -> extension(it, flags, sandbox));
    }
    return Optional.ofNullable(
        switch (container.path("name").asText()) {
          case RESOURCE_MANAGER -> resourceManager(flags, sandbox);
          case API_SERVER -> apiServer(pod.namespace(), flags, sandbox);
          case CONTROLLER_MANAGER -> controllerManager(flags, sandbox);
          case MACHINE_MANAGER -> machines(MACHINE_MANAGER, flags, sandbox);
          case MACHINE_DRIVER -> machines(MACHINE_MANAGER + "-provider-local", flags, sandbox);
          default -> null;
        });
  }

  private Optional<Registration> extensionOf(AnyObject pod) {
    return registrations.stream().filter(it -> it.isInstalledIn(pod.namespace())).findFirst();
  }

  /** The pod's arguments, except that it listens on the pod's address alone. */
  private static List<String> extension(
      Registration extension, List<String> flags, Sandbox sandbox) {
    List<String> command = new ArrayList<>(extension.command());
    for (String flag : flags) {
      command.add(flag.replace("-bind-address=:", "-bind-address=" + sandbox.address + ":"));
      if (flag.startsWith("--webhook-config-server-port=")) {
        command.add("--webhook-config-server-host=" + sandbox.address);
      }
    }
    return command;
  }

  private static List<String> resourceManager(List<String> flags, Sandbox sandbox) {
    Path file = Path.of(Iterables.getOnlyElement(flags).substring("--config=".length()));
    ObjectNode config = Yaml.object(Workspace.read(file));
    config.putObject("leaderElection").put("leaderElect", false);
    config.path("server").forEach(it -> ((ObjectNode) it).put("bindAddress", sandbox.address));
    ObjectNode tls = config.withObject("/server/webhooks/tls");
    tls.put("serverCertDir", sandbox.translate(tls.path("serverCertDir").asText()));
    // It can miss the end of a rollout whose pods are as quick as these, until it looks again.
    config.withObject("/controllers/health").put("syncPeriod", "15s");
    Workspace.write(file, config.toString());
    return List.of(Workspace.program(RESOURCE_MANAGER), "--config=" + file);
  }

  /** Its objects are kept by the Shoot's UID, so they outlast hibernation and migration. */
  private List<String> apiServer(String namespace, List<String> flags, Sandbox sandbox) {
    String uid =
        seed.get(Kind.NAMESPACE, "", namespace).annotations().get("shoot.gardener.cloud/uid");
    sandbox.write("/tokens.csv", SHOOT_TOKEN + ",admin,admin,system:masters\n");
    List<String> command = new ArrayList<>();
    command.add(LocalApiServer.program(API_SERVER).orElseThrow().toString());
    flags.stream().filter(API_SERVER_FLAGS.asMatchPredicate()).forEach(command::add);
    command.addAll(Kubernetes.CHEAP_API_SERVER);
    Collections.addAll(
        command,
        "--etcd-servers=" + Kubernetes.ETCD,
        "--etcd-prefix=/" + requireNonNull(uid),
        "--bind-address=" + sandbox.address,
        "--advertise-address=" + sandbox.address,
        "--endpoint-reconciler-type=none",
        "--allow-privileged",
        "--authorization-mode=RBAC",
        "--token-auth-file=" + sandbox.file("/tokens.csv"),
        "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition");
    return command;
  }

  private static List<String> controllerManager(List<String> flags, Sandbox sandbox) {
    Path kubeconfig =
        Access.unverified(API_SERVER, SHOOT_TOKEN).writeTo(sandbox.file("/kubeconfig"));
    List<String> command = Kubernetes.controllerManager(kubeconfig, Kubernetes.WORKLOADS);
    flags.stream().filter(flag -> flag.startsWith("--root-ca-file=")).forEach(command::add);
    // Before it deletes a shoot, the gardenlet waits for this Lease to be renewed.
    command.add("--leader-elect=true");
    return command;
  }

  private static List<String> machines(String program, List<String> flags, Sandbox sandbox) {
    List<String> command = new ArrayList<>(List.of(Workspace.program(program)));
    flags.stream().filter(flag -> flag.startsWith("--")).forEach(command::add);
    Collections.addAll(command, "--address=" + sandbox.address, "--leader-elect=false");
    return command;
  }
}
