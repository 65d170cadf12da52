package dev.trowel.hosts;

import static dev.trowel.testkit.internal.ChildJvm.freePort;

import dev.trowel.testkit.internal.ChildJvm;
import io.fabric8.kubernetes.api.model.Container;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An example as {@code tests/hosts/run} has built it, and how a replica of it is started. */
enum Host {
  /** It comes first, and so issues the certificates, since it brings its own Bouncy Castle. */
  QUARKUS("quarkus/target/quarkus-app/quarkus-run.jar"),
  BOOT3("boot3/target/operator.jar"),
  BOOT4("boot4/target/operator.jar");

  static final Path ROOT = Path.of(System.getProperty("trowel.root"));
  private static final String LOOPBACK = "127.0.0.1";

  private final String jar;

  Host(String jar) {
    this.jar = jar;
  }

  /** Starts it as if in a pod. No Service can be reached here, so the webhook is called by URL. */
  Replica start(Path directory, Release release, Path kubeconfig) throws IOException {
    Files.createDirectories(directory.resolve("cloud"));
    Path namespace = Files.writeString(directory.resolve("namespace"), Release.NAMESPACE);
    Map<String, String> environment = new HashMap<>();
    release.container().getEnv().forEach(env -> environment.put(env.getName(), env.getValue()));
    environment.put("KUBECONFIG", kubeconfig.toString());
    environment.put("KUBERNETES_SERVICE_HOST", LOOPBACK);
    environment.put("KUBENAMESPACE", namespace.toString()); // Where fabric8 looks for the pod's.
    return this == QUARKUS
        ? startQuarkus(directory, environment)
        : startSpringBoot(directory, release, environment);
  }

  /** With the chart's arguments and probes. Only the addresses and the file's path are changed. */
  private Replica startSpringBoot(Path directory, Release release, Map<String, String> environment)
      throws IOException {
    Container container = release.container();
    String health = LOOPBACK + ":" + freePort();
    String metrics = LOOPBACK + ":" + freePort();
    int web = freePort();
    int webhook = freePort();
    Files.writeString(directory.resolve("config.yaml"), release.configFile());
    List<String> args = new ArrayList<>(container.getArgs());
    args.replaceAll(
        arg ->
            arg.replace("=:8081", "=" + health)
                .replace("=:8080", "=" + metrics)
                .replace("=10250", "=" + webhook)
                .replace("/etc/extension", directory.toString()));
    args.addAll(
        List.of(
            "--webhook-config-server-host=" + LOOPBACK,
            "--webhook-config-mode=url",
            "--webhook-config-url=" + LOOPBACK + ":" + webhook,
            "--log-format=json",
            "--server.address=" + LOOPBACK,
            "--server.port=" + web));
    String actuator = LOOPBACK + ":" + web + "/actuator";
    return new Replica(
        directory,
        launch(directory, args, environment),
        Map.of(
            health + container.getStartupProbe().getHttpGet().getPath(), "ok",
            health + container.getReadinessProbe().getHttpGet().getPath(), "ok",
            actuator + "/health/liveness", "\"UP\"",
            actuator + "/health/readiness", "\"UP\"",
            actuator + "/health/trowel", "\"reasons\":[]",
            actuator + "/prometheus", "controller_runtime_reconcile_total"),
        metrics + "/metrics");
  }

  private Replica startQuarkus(Path directory, Map<String, String> environment) throws IOException {
    int web = freePort();
    int webhook = freePort();
    environment.putAll(
        Map.of(
            "QUARKUS_HTTP_HOST",
            LOOPBACK,
            "QUARKUS_HTTP_PORT",
            Integer.toString(web),
            "POD_NAMESPACE",
            Release.NAMESPACE,
            "ACME_CLOUD_DIR",
            "cloud",
            "ACME_WEBHOOK_HOST",
            LOOPBACK,
            "ACME_WEBHOOK_PORT",
            Integer.toString(webhook),
            "ACME_WEBHOOK_URL",
            LOOPBACK + ":" + webhook));
    String base = LOOPBACK + ":" + web + "/q";
    return new Replica(
        directory,
        launch(directory, List.of(), environment),
        Map.of(base + "/health/live", "trowel", base + "/health/ready", "trowel"),
        base + "/metrics");
  }

  /** With {@code -jar}, the JVM ignores the class path of this test. */
  private ChildJvm launch(Path directory, List<String> args, Map<String, String> environment)
      throws IOException {
    List<String> all = new ArrayList<>(args);
    all.add(0, ROOT.resolve("tests/hosts/target/projects").resolve(jar).toString());
    return new ChildJvm(directory, "-jar", all, environment);
  }
}
