package dev.trowel.webhook;

import static dev.trowel.webhook.Deployed.await;
import static dev.trowel.webhook.ReviewJson.creating;
import static dev.trowel.webhook.ReviewJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.controller.Controllers;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import dev.trowel.testkit.internal.ChildJvm;
import dev.trowel.webhook.edit.Flags;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server in a process with a small heap, which ends on an OutOfMemoryError as a pod's does. */
@WithSeed
@Tag("slow")
class LargeReviewsTest {
  /** Takes a kubeconfig, the extension's name, its namespace and the port. */
  static final class Server {
    private Server() {}

    public static void main(String[] args) throws Exception {
      Ensurer ensurer =
          new Ensurer() {
            @Override
            public void kubeApiServer(Deployment deployment, EnsurerContext<Deployment> context) {
              Flags.of(deployment, "a").set("--first", "new").set("--last", "new");
            }
          };
      WebhookSettings settings =
          WebhookSettings.named(args[1])
              .withNamespace(args[2])
              .withHost("127.0.0.1")
              .withUrl("127.0.0.1:" + args[3])
              .withPort(Integer.parseInt(args[3]))
              .withKeys(Deployed::key);
      Config config = Config.fromKubeconfig(Path.of(args[0]).toFile());
      var unused =
          Controllers.start(
              new KubernetesClientBuilder().withConfig(config).build(),
              WebhookServer.of(settings, Webhooks.controlPlane(args[1], ensurer)));
      new CountDownLatch(1).await();
    }
  }

  private HttpClient client;
  private URI address;

  @Test
  void noReviewAndNoBurstOfReviewsEndsTheProcess(TestSeed seed, @TempDir Path directory)
      throws Exception {
    Deployed it = new Deployed(seed);
    int port = ChildJvm.freePort();
    Path log = directory.resolve("server.log");
    Process server =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx160m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                Server.class.getName(),
                LocalApiServer.shared().kubeconfig().toString(),
                it.settings.name(),
                seed.namespace(),
                Integer.toString(port))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      await().until(() -> !it.published().isEmpty());
      client = HttpClient.newBuilder().sslContext(Forwarder.trusting(it.published())).build();
      address = URI.create("https://127.0.0.1:" + port + "/controlplane");

      assertPatched(review("args", 10_000, i -> "'-" + i + "'"));
      assertThat(send(1, review("args", 700_000, i -> "'a'")))
          .singleElement()
          .asString()
          .startsWith("500 the webhook controlplane needs more memory");
      List<String> bursts =
          List.of(
              review("args", 14, i -> "'" + "a".repeat(100_000) + "'"),
              review("args", 30_000, i -> "'a'"),
              review("env", 10_000, i -> "{'name':''}"));
      for (String review : bursts) {
        assertThat(send(48, review)).allMatch(answer -> answer.matches("(?s)(200|500) .*"));
        await().until(() -> send(1, review).get(0).contains("JSONPatch"));
      }
    } finally {
      boolean survived = server.isAlive();
      server.destroyForcibly().waitFor();
      it.configuration(Registration.Phase.MUTATING).ifPresent(it.api::delete);
      assertThat(survived).as(Files.readString(log)).isTrue();
    }
  }

  private void assertPatched(String review) {
    assertThat(send(1, review)).singleElement().asString().startsWith("200").contains("JSONPatch");
  }

  /** The status and body of each answer, for copies of a review that are sent at once. */
  private List<String> send(int copies, String review) {
    HttpRequest request =
        HttpRequest.newBuilder(address)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(review))
            .build();
    List<CompletableFuture<String>> calls =
        Collections.nCopies(copies, request).stream()
            .map(
                each ->
                    client
                        .sendAsync(each, HttpResponse.BodyHandlers.ofString())
                        .thenApply(answer -> answer.statusCode() + " " + answer.body())
                        // A busy server may close a connection, which is a failed call too.
                        .exceptionally(failure -> "500 " + failure))
            .toList();
    return calls.stream().map(CompletableFuture::join).toList();
  }

  /** An update of a Deployment whose container has a long list. */
  private static String review(String field, int length, IntFunction<String> element) {
    String list = IntStream.range(0, length).mapToObj(element).collect(Collectors.joining(","));
    JsonNode deployment =
        json(
            """
            {'apiVersion':'apps/v1','kind':'Deployment','metadata':{'name':'kube-apiserver'},
             'spec':{'template':{'spec':{'containers':[{'name':'a','%s':[%s%s]}]}}}}
            """
                .formatted(field, field.equals("args") ? "'--first=old'," : "", list));
    ObjectNode review = creating(deployment);
    review.withObject("/request").put("operation", "UPDATE").set("oldObject", deployment);
    return review.toString();
  }
}
