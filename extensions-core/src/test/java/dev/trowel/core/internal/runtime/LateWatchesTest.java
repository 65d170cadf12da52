package dev.trowel.core.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class LateWatchesTest {
  private static final Source<AnyObject> MAPS = Source.all(ResourceKind.untyped(ConfigMap.class));

  private final Store store = new Store(key -> Optional.empty(), Runnable::run);

  @Test
  void aReaderIsWokenByChangesInItsNamespaceUntilItIsForgotten() throws InterruptedException {
    AtomicInteger wakes = new AtomicInteger();
    Runnable reader = wakes::incrementAndGet;
    store.retain(Set.of());
    try (KubernetesClient unused =
        new KubernetesClientBuilder().withConfig(Config.empty()).build()) {
      LateWatches watches = new LateWatches(ApiClient.of(unused), source -> store);
      assertThat(watches.read(MAPS, "ours", reader)).isEmpty();

      deliver("theirs", "1");
      assertThat(wakes).hasValue(0);
      deliver("ours", "2");
      assertThat(wakes).hasValue(1);
      assertThat(watches.read(MAPS, "ours", reader)).hasSize(1);

      watches.forget(reader);
      deliver("ours", "3");
      assertThat(wakes).hasValue(1);
    }
  }

  private void deliver(String namespace, String version) {
    ObjectNode json = Json.object().put("apiVersion", "v1").put("kind", "ConfigMap");
    json.putObject("metadata")
        .put("namespace", namespace)
        .put("name", "map")
        .put("resourceVersion", version);
    AnyObject object = AnyObject.of(json);
    store.store(object.key(), object);
  }
}
