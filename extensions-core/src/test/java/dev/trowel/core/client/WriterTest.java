package dev.trowel.core.client;

import static dev.trowel.core.model.Manifests.yaml;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.trowel.core.kubeconfig.Kubeconfig;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which requests follow which answers. The server on loopback plays a script. */
class WriterTest {
  private static final ResourceKind<AnyObject> MAPS = ResourceKind.untyped(ConfigMap.class);

  private final Deque<Map.Entry<Integer, String>> script = new ConcurrentLinkedDeque<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final List<String> learnt = new ArrayList<>();
  private HttpServer server;
  private KubernetesClient client;
  private Writer<AnyObject> writer;

  @BeforeEach
  void connect() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          requests.add((exchange.getRequestMethod() + " " + body.replace('"', '\'')).strip());
          Map.Entry<Integer, String> answer = script.remove();
          exchange.sendResponseHeaders(answer.getKey(), 0);
          exchange.getResponseBody().write(answer.getValue().getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    client = Kubeconfig.anonymous("http://127.0.0.1:" + server.getAddress().getPort()).connect();
    writer =
        ApiClient.of(client)
            .withoutRepeats()
            .writer(
                MAPS.read(map("u1", 1, "[]")), version -> learnt.add(version.resourceVersion()));
  }

  @AfterEach
  void disconnect() {
    client.close();
    server.stop(0);
    assertThat(script).isEmpty();
  }

  @Test
  void aChangeThatChangesNothingIsNotSent() {
    writer.removeFinalizer("absent");
    writer.editJson(json -> {});
    writer.editStatusJson(Writer.Guard.VERSION, status -> {});

    assertThat(requests).isEmpty();
  }

  @Test
  void afterAConflictThePatchIsComputedFromWhatTheOtherWriterLeft() {
    refuse(409);
    answer(map("u1", 2, "[theirs]"));
    answer(map("u1", 3, "[theirs, ours]"));

    assertThat(writer.addFinalizer("ours").finalizers()).containsExactly("theirs", "ours");

    assertThat(requests)
        .containsExactly(
            "PATCH {'metadata':{'finalizers':['ours'],'resourceVersion':'1'}}",
            "GET",
            "PATCH {'metadata':{'finalizers':['theirs','ours'],'resourceVersion':'2'}}");
    assertThat(learnt).containsExactly("2", "3");
  }

  @Test
  void theRepeatUnderTheIdentityGuardTestsTheUidInPlaceOfTheVersion() {
    refuse(409);
    answer(map("u1", 2, "[]"));
    answer(map("u1", 3, "[]"));

    writer.setAnnotation("a/b", "c");

    assertThat(requests.get(2))
        .isEqualTo(
            "PATCH"
                + " [{'op':'test','path':'/metadata/uid','value':'u1'},{'op':'test','path':'/metadata/annotations','value':null},{'op':'add','path':'/metadata/annotations','value':{'a/b':'c'}}]");
  }

  @Test
  void theFourthConflictIsRaised() {
    for (int version = 2; version < 5; version++) {
      refuse(409);
      answer(map("u1", version, "[]"));
    }
    refuse(409);

    assertThatThrownBy(() -> writer.addFinalizer("ours")).matches(ApiFailure.CONFLICT::is);
  }

  @Test
  void aRecreatedObjectIsNotWritten() {
    refuse(409);
    answer(map("u2", 2, "[]"));

    assertThatThrownBy(() -> writer.addFinalizer("ours")).isInstanceOf(ObjectGoneException.class);
    assertThat(learnt).isEmpty();
  }

  @Test
  void aRefusalCountsOnlyIfItJudgedTheNewestVersion() {
    refuse(422);
    answer(map("u1", 2, "[]"));
    refuse(422);
    answer(map("u1", 2, "[]"));

    assertThatThrownBy(() -> writer.addFinalizer("ours")).matches(ApiFailure.INVALID::is);
  }

  @Test
  void afterAWriteWhoseFateIsUnknownTheNextStartsWithARead() {
    refuse(500);
    answer(map("u1", 2, "[ours]"));

    assertThatThrownBy(() -> writer.addFinalizer("ours")).matches(ApiFailure.SERVER_ERROR::is);
    writer.addFinalizer("ours");

    assertThat(requests).hasSize(2).last().isEqualTo("GET");
  }

  private void refuse(int code) {
    script.add(Map.entry(code, "{}"));
  }

  private void answer(JsonNode object) {
    script.add(Map.entry(200, object.toString()));
  }

  private static JsonNode map(String uid, int version, String finalizers) {
    return yaml(
        "metadata: {namespace: ns, name: m, uid: %s, resourceVersion: '%d', finalizers: %s}"
            .formatted(uid, version, finalizers));
  }
}
