package dev.trowel.examples.demo;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.mockwebserver.http.MockResponse;
import io.fabric8.mockwebserver.http.RecordedRequest;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Makes fabric8's in-memory server merge and watch as Kubernetes does. */
final class InMemoryDispatcher extends KubernetesCrudDispatcher {
  /** For each collection, the objects that its last watch has shown, by their UID. */
  private final Map<String, Map<String, JsonNode>> shown = new HashMap<>();

  /** fabric8's own merge appends to lists, where Kubernetes replaces them. */
  @Override
  public JsonNode merge(JsonNode current, String patch) {
    return MergePatch.apply(current, Json.read(patch, JsonNode.class));
  }

  /** fabric8's watches need a WebSocket. This one brings what has changed, and then ends. */
  @Override
  public synchronized MockResponse dispatch(RecordedRequest request) {
    if (!request.getPath().contains("watch=true") || request.getHeader("Upgrade") != null) {
      return super.dispatch(request);
    }
    String collection = request.getPath().replaceFirst("\\?.*", "");
    Map<String, JsonNode> now =
        Json.read(handleGet(collection).getBody().readUtf8(), JsonNode.class)
            .path("items")
            .valueStream()
            .collect(toMap(item -> item.at("/metadata/uid").asText(), item -> item));
    Map<String, JsonNode> before = requireNonNullElse(shown.put(collection, now), Map.of());
    StringBuilder events = new StringBuilder();
    Maps.filterKeys(before, uid -> !now.containsKey(uid))
        .values()
        .forEach(item -> events.append(event("DELETED", item)));
    now.values().forEach(item -> events.append(event("MODIFIED", item)));
    events.append(
        event(
            "BOOKMARK", Json.object().set("metadata", Json.object().put("resourceVersion", "1"))));
    return new MockResponse().setBody(events.toString()).setBodyDelay(Duration.ofMillis(100));
  }

  private static String event(String type, JsonNode object) {
    return Json.object().put("type", type).set("object", object) + "\n";
  }
}
