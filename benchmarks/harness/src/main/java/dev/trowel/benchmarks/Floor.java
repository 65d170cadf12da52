package dev.trowel.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trowel.core.kubeconfig.Kubeconfig;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * The least that Java can do: it sends three patches for each request that it sees. It reads no
 * Cluster, guards no write, survives no fault, and uses nothing of Trowel.
 */
public final class Floor {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String API = "apis/extensions.gardener.cloud/v1alpha1/";
  private static final String STATUS =
      """
      {"status":{"observedGeneration":%d,"lastOperation":{"type":"Reconcile","state":"%s",\
      "progress":100,"description":"Reconciling the infrastructure","lastUpdateTime":"%s"}}}\
      """;
  private static final String CLAIM =
      """
      {"metadata":{"annotations":{"gardener.cloud/operation":null},\
      "finalizers":["extensions.gardener.cloud/infrastructure"]}}\
      """;

  private final HttpClient http;
  private final String server;

  private Floor(KubernetesClient client) {
    this.http = client.getHttpClient();
    this.server = client.getMasterUrl() + API;
  }

  /** Takes {@code --kubeconfig FILE --workers N}. */
  public static void main(String[] args) throws IOException {
    List<String> flags = List.of(args);
    new Floor(Kubeconfig.fromFile(Path.of(flags.get(flags.indexOf("--kubeconfig") + 1))).connect())
        .watch(
            Executors.newFixedThreadPool(
                Integer.parseInt(flags.get(flags.indexOf("--workers") + 1))));
  }

  private void watch(Executor workers) throws IOException {
    HttpRequest request =
        http.newHttpRequestBuilder()
            .uri(server + "infrastructures?watch=true&resourceVersion=0")
            .build();
    Map<String, String> served = new HashMap<>();
    try (BufferedReader events =
        new BufferedReader(
            new InputStreamReader(
                http.sendAsync(request, InputStream.class).join().body(), UTF_8))) {
      for (String line = events.readLine(); line != null; line = events.readLine()) {
        JsonNode metadata = JSON.readTree(line).at("/object/metadata");
        JsonNode annotations = metadata.path("annotations");
        String operation = annotations.path("gardener.cloud/operation").asText("wait-for-state");
        boolean deleting = metadata.has("deletionTimestamp");
        String stamp =
            deleting ? "deleting" : annotations.path("gardener.cloud/timestamp").asText();
        if ((deleting || !operation.equals("wait-for-state"))
            && !stamp.equals(served.put(metadata.path("uid").asText(), stamp))) {
          workers.execute(() -> serve(metadata, deleting));
        }
      }
    }
  }

  private void serve(JsonNode metadata, boolean deleting) {
    String path =
        "namespaces/"
            + metadata.path("namespace").asText()
            + "/infrastructures/"
            + metadata.path("name").asText();
    long generation = metadata.path("generation").asLong();
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    patch(path + "/status", STATUS.formatted(generation, "Processing", now));
    if (!deleting) {
      patch(path, CLAIM);
    }
    patch(path + "/status", STATUS.formatted(generation, "Succeeded", now));
    if (deleting) {
      patch(path, "{\"metadata\":{\"finalizers\":null}}");
    }
  }

  private void patch(String path, String body) {
    http.sendAsync(
            http.newHttpRequestBuilder()
                .uri(server + path)
                .patch("application/merge-patch+json", body)
                .build(),
            byte[].class)
        .join();
  }
}
