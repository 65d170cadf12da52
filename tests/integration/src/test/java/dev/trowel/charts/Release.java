package dev.trowel.charts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.internal.ChildJvm;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.FieldValidateable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/**
 * A chart that is linted, rendered and applied. There is no kubelet, so this starts its one
 * container as a process: with the Deployment's arguments, files and ServiceAccount.
 */
final class Release implements AutoCloseable {
  private final Path directory;
  private final LocalApiServer server;
  private final KubernetesClient admin;
  private final List<HasMetadata> objects;
  private final String namespace;
  private ChildJvm process;

  Release(Path directory, Path chart, String namespace, String values) throws Exception {
    this(LocalApiServer.shared(), directory, chart, namespace, values);
  }

  Release(LocalApiServer server, Path directory, Path chart, String namespace, String values)
      throws Exception {
    this.directory = directory;
    this.server = server;
    this.namespace = namespace;
    admin = server.client();
    Helm helm = new Helm(directory);
    helm.lint(chart, values);
    objects = helm.render(chart, namespace, values);
    for (HasMetadata object : objects) {
      admin
          .resource(object)
          .dryRun(true)
          .fieldValidation(FieldValidateable.Validation.STRICT)
          .serverSideApply();
      admin.resource(object).create();
    }
  }

  /** The login of the release's one ServiceAccount. */
  Path kubeconfig() {
    return server.kubeconfigFor(
        namespace, all(ServiceAccount.class).findFirst().orElseThrow().getMetadata().getName());
  }

  Deployment deployment() {
    return all(Deployment.class).findFirst().orElseThrow();
  }

  /** What a server has at a path; empty if it has nothing there. */
  static String read(ApiClient api, String path) {
    try {
      return api.send("GET", path, "application/json", null);
    } catch (KubernetesClientException e) {
      if (ApiFailure.NOT_FOUND.is(e)) {
        return "";
      }
      throw e;
    }
  }

  /** Starts the container's program, and checks that it may not list all Secrets. */
  void start(String mainClass) throws IOException {
    start(mainClass, List.of(), Map.of());
  }

  /** Starts it with further flags, which come last, and further variables. */
  void start(String mainClass, List<String> flags, Map<String, String> variables)
      throws IOException {
    var container = pod().getContainers().get(0);
    Path kubeconfig = server.kubeconfigFor(namespace, pod().getServiceAccountName());
    for (VolumeMount mount : container.getVolumeMounts()) {
      Path path = Path.of(mount.getMountPath().replace("/etc/trowel", directory.toString()));
      for (Map.Entry<String, String> file : filesOf(mount.getName()).entrySet()) {
        Files.writeString(Files.createDirectories(path).resolve(file.getKey()), file.getValue());
      }
    }
    List<String> args = new ArrayList<>(container.getArgs());
    args.replaceAll(
        arg ->
            arg.replace("/etc/trowel", directory.toString())
                .replace("--seed-in-cluster", "--seed-kubeconfig=" + kubeconfig));
    if (args.stream().noneMatch(arg -> arg.startsWith("--kubeconfig="))) {
      args.add("--kubeconfig=" + kubeconfig);
    }
    args.addAll(List.of("--health-bind-address=0", "--metrics-bind-address=0"));
    args.addAll(flags);
    Map<String, String> environment = new HashMap<>(variables);
    container.getEnv().forEach(env -> environment.put(env.getName(), env.getValue()));
    process = new ChildJvm(directory, mainClass, args, environment);

    try (KubernetesClient own =
        new KubernetesClientBuilder()
            .withConfig(Config.fromKubeconfig(kubeconfig.toFile()))
            .build()) {
      assertThatThrownBy(() -> own.secrets().inAnyNamespace().list())
          .isInstanceOfSatisfying(
              KubernetesClientException.class, e -> assertThat(e.getCode()).isEqualTo(403));
    }
    waitUntil(() -> process.lines().toString().contains("The controllers are running"));
  }

  void waitUntil(Callable<Boolean> condition) {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(50))
        .untilAsserted(
            () -> assertThat(condition.call()).as("its log: %s", process.lines()).isTrue());
  }

  /** Fails if any request was forbidden, even one that the controller could do without. */
  @Override
  public void close() throws IOException {
    if (process != null) {
      process.close();
      assertThat(process.lines()).noneMatch(line -> line.contains("forbidden"));
    }
    admin.resourceList(objects).delete();
  }

  private Map<String, String> filesOf(String volumeName) {
    Volume volume =
        pod().getVolumes().stream()
            .filter(each -> each.getName().equals(volumeName))
            .findFirst()
            .orElseThrow();
    if (volume.getConfigMap() != null) {
      String name = volume.getConfigMap().getName();
      return admin.configMaps().inNamespace(namespace).withName(name).require().getData();
    }
    if (volume.getSecret() != null) {
      String name = volume.getSecret().getSecretName();
      return admin
          .secrets()
          .inNamespace(namespace)
          .withName(name)
          .require()
          .getData()
          .entrySet()
          .stream()
          .collect(
              toMap(
                  Map.Entry::getKey,
                  file -> new String(Base64.getDecoder().decode(file.getValue()), UTF_8)));
    }
    return Map.of();
  }

  private PodSpec pod() {
    return deployment().getSpec().getTemplate().getSpec();
  }

  private <T> Stream<T> all(Class<T> type) {
    return objects.stream().filter(type::isInstance).map(type::cast);
  }
}
