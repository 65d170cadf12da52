package dev.trowel.testkit.internal.server;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.internal.Polling;
import java.time.Duration;
import java.util.Base64;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * An API server that plays one shoot at a time. Between shoots its keys in etcd are put back as
 * they were. The Kubernetes API could not do that: nothing here empties a namespace, and a test may
 * have changed the built-in objects.
 */
public final class ShootServer {
  private static final Deque<ShootServer> FREE = new ConcurrentLinkedDeque<>();

  private final String prefix = "/shoot-" + UUID.randomUUID();
  private final LocalApiServer server;
  private final ApiClient etcd;
  private final Map<String, JsonNode> pristine = new HashMap<>();

  private ShootServer(Function<String, LocalApiServer> start, ApiClient etcd) {
    this.server = start.apply(prefix);
    this.etcd = etcd;
    ApiClient api = ApiClient.of(server.client());
    checkState(
        Polling.until(
            Duration.ofSeconds(30),
            () ->
                Stream.of("default", "kube-system", "kube-public", "kube-node-lease")
                    .allMatch(name -> api.exists(Kinds.NAMESPACES, ObjectKey.clusterScoped(name)))),
        "the shoot's API server did not create its namespaces");
    entries(false).forEach(entry -> pristine.put(entry.path("key").asText(), entry));
  }

  /**
   * A server that no other shoot has. One is started only if all are taken.
   *
   * @param start starts a server that keeps its keys under a prefix in the given etcd
   */
  public static ShootServer take(Function<String, LocalApiServer> start, ApiClient etcd) {
    ShootServer free = FREE.poll();
    return free == null ? new ShootServer(start, etcd) : free;
  }

  public LocalApiServer server() {
    return server;
  }

  /** Undoes all changes, and hands the server to the next shoot. */
  public void giveBack() {
    Set<String> changed = new HashSet<>(pristine.keySet());
    for (JsonNode entry : entries(true)) {
      String key = entry.path("key").asText();
      JsonNode original = pristine.get(key);
      if (original == null) {
        etcd("deleterange", Json.object().put("key", key));
      } else if (original.path("mod_revision").equals(entry.path("mod_revision"))) {
        changed.remove(key);
      }
    }
    for (String key : changed) {
      ObjectNode original = (ObjectNode) requireNonNull(pristine.get(key));
      JsonNode answer = etcd("put", original.deepCopy().retain("key", "value"));
      original.set("mod_revision", answer.at("/header/revision"));
    }
    FREE.push(this);
  }

  private List<JsonNode> entries(boolean keysOnly) {
    // The character 0 follows the slash.
    ObjectNode range =
        Json.object()
            .put("key", (prefix + "/").getBytes(UTF_8))
            .put("range_end", (prefix + "0").getBytes(UTF_8))
            .put("keys_only", keysOnly);
    return etcd("range", range)
        .path("kvs")
        .valueStream()
        .filter(entry -> !isServersOwn(entry.path("key").asText()))
        .toList();
  }

  /** The server goes on writing these after it is ready. */
  private boolean isServersOwn(String encodedKey) {
    return new String(Base64.getDecoder().decode(encodedKey), UTF_8)
        .substring(prefix.length())
        .matches(
            "/(masterleases/|peerserverleases/|leases/kube-system/apiserver-|flowschemas/"
                + "|prioritylevelconfigurations/|servicecidrs/kubernetes$|ipaddresses/10.0.0.1$"
                + "|services/specs/default/kubernetes$"
                + "|configmaps/kube-system/(extension|kube)-apiserver-).*");
  }

  @CanIgnoreReturnValue
  private JsonNode etcd(String operation, ObjectNode request) {
    return Json.read(
        etcd.send("POST", "/v3/kv/" + operation, "application/json", Json.text(request)),
        JsonNode.class);
  }
}
