package dev.trowel.examples.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.LastOperation;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Prints the story. Each line about an operation is read back from the API server. */
record Narrator(KubernetesClient client, Path cloud) {
  void say(String step) {
    System.out.printf("%n%s%n", step);
  }

  void show(ExtensionResource<?, ?> resource) {
    LastOperation last = resource.lastOperation().orElseThrow();
    String codes = resource.lastError().map(error -> error.codes() + " ").orElse("");
    System.out.printf(
        "  %-14s %s %s: %s%s%n",
        resource.getKind(), last.type(), last.state(), codes, last.description());
  }

  /** Runs an action that ends with the object gone, and shows it as the server last had it. */
  <R extends ExtensionResource<?, ?>> void showLast(Class<R> kind, R resource, Runnable action) {
    CompletableFuture<R> deleted = new CompletableFuture<>();
    var watcher =
        new Watcher<R>() {
          @Override
          public void eventReceived(Action event, R version) {
            if (event == Action.DELETED) {
              deleted.complete(version);
            }
          }

          @Override
          public void onClose(WatcherException cause) {
            deleted.completeExceptionally(cause);
          }
        };
    try (var watch = client.resources(kind).inNamespace(resource.namespace()).watch(watcher)) {
      action.run();
      show(deleted.orTimeout(30, TimeUnit.SECONDS).join());
    }
  }

  /** Lists the subnets and the machines. */
  void showCloud() throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.walk(cloud)) {
      for (Path file : files.sorted().toList()) {
        if (file.toString().endsWith(".subnet")) {
          lines.add(cloud.relativize(file) + "  " + Files.readString(file).strip());
        } else if (file.toString().endsWith(".machine")) {
          String image = Json.read(Files.readString(file), JsonNode.class).path("image").asText();
          lines.add(file.getFileName() + "  " + image);
        }
      }
    }
    (lines.isEmpty() ? List.of("empty") : lines)
        .forEach(line -> System.out.println("    cloud: " + line));
  }
}
