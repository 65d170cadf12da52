package dev.trowel.interop.landscape;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.resource.AnyObject;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.URL;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The processes that stand for all pods of one ReplicaSet. */
final class RunningPod {
  private static final Duration RESTART_DELAY = Duration.ofSeconds(3);

  private final AnyObject pod;
  private final Sandbox sandbox;
  private final List<Program> programs = new ArrayList<>();
  private volatile boolean ready;
  private volatile boolean stopped;

  RunningPod(AnyObject pod, Sandbox sandbox) {
    this.pod = pod;
    this.sandbox = sandbox;
  }

  String address() {
    return sandbox.address;
  }

  /** Starts a container's command, and starts it again whenever it ends. */
  synchronized void start(String name, List<String> command, Map<String, String> variables) {
    if (stopped) {
      return;
    }
    Program program = new Program(name, sandbox.around(command), variables);
    programs.add(program);
    Sockets.inBackground(
        name,
        () -> {
          program.onExit().join();
          // One whose API server has just gone is usually about to be stopped.
          Thread.sleep(RESTART_DELAY.toMillis());
          if (!stopped) {
            Console.say(program.obituary());
            start(name, command, variables);
          }
        });
  }

  boolean isReady() {
    return ready;
  }

  /** Asks the first container's readiness probe, if it has one over plain HTTP. */
  void probe() throws IOException, Loop.NotYet {
    JsonNode probe = pod.json().at("/spec/containers/0/readinessProbe/httpGet");
    if (probe.path("scheme").asText().equals("HTTP")) {
      InetSocketAddress target = endpoint(probe.path("port"));
      URL url = new URL("http", address(), target.getPort(), probe.path("path").asText());
      HttpURLConnection connection = (HttpURLConnection) url.openConnection();
      connection.setReadTimeout(1000);
      try {
        if (connection.getResponseCode() != 200) {
          throw new Loop.NotYet("its readiness probe fails");
        }
      } finally {
        connection.disconnect();
      }
    }
    ready = true;
  }

  boolean isSelectedBy(String namespace, JsonNode selector) {
    Map<String, String> labels = pod.labels();
    return pod.namespace().equals(namespace)
        && !selector.isEmpty()
        && selector
            .propertyStream()
            .allMatch(it -> it.getValue().asText().equals(labels.get(it.getKey())));
  }

  /** The address of a port, which is given by its number or its name. */
  InetSocketAddress endpoint(JsonNode port) {
    int number =
        pod.json().at("/spec/containers").findParents("containerPort").stream()
            .filter(declared -> declared.path("name").equals(port))
            .map(declared -> declared.path("containerPort"))
            .findFirst()
            .orElse(port)
            .asInt();
    return new InetSocketAddress(address(), number);
  }

  /** An extension gets the time to release its Lease. An API server would wait for its watches. */
  synchronized void stop() {
    stopped = true;
    programs.forEach(
        pod.namespace().startsWith("extension-") ? Program::terminate : Program::close);
  }
}
