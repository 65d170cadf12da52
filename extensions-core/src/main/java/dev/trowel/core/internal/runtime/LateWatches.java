package dev.trowel.core.internal.runtime;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.resource.ApiObject;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Watches that start when a reconcile first reads them, and wake the reconciles that have read
 * them. Thread-safe.
 */
final class LateWatches {
  /** How long a read waits for the first list, before it asks the server itself. */
  private static final long PATIENCE_SECONDS = 10;

  private record Watched(Store store, CountDownLatch filled) {}

  private record Interest(Store store, String namespace) {}

  private final ApiClient client;
  private final Function<Source<?>, Store> starter;
  private final Map<String, Watched> watches = new ConcurrentHashMap<>();
  private final SetMultimap<Runnable, Interest> interests = HashMultimap.create();
  private final SetMultimap<Interest, Runnable> readers = HashMultimap.create();

  /** The starter gives the store of a watch that is running. */
  LateWatches(ApiClient client, Function<Source<?>, Store> starter) {
    this.client = client;
    this.starter = starter;
  }

  /** The objects of one namespace. The reader runs after each later change of these objects. */
  <T extends HasMetadata> List<T> read(Source<T> source, String namespace, Runnable reader)
      throws InterruptedException {
    Watched watched = watches.computeIfAbsent(source.path(""), absent -> watch(source));
    remember(new Interest(watched.store, namespace), reader);
    if (!watched.filled.await(PATIENCE_SECONDS, TimeUnit.SECONDS) || !watched.store.isComplete()) {
      return client.list(source.in(namespace)).toList();
    }
    return new CacheView<>(
            watched.store, source.kind(), client.fabric8().getKubernetesSerialization())
        .inNamespace(namespace);
  }

  synchronized void forget(Runnable reader) {
    interests.removeAll(reader).forEach(interest -> readers.remove(interest, reader));
  }

  private synchronized void remember(Interest interest, Runnable reader) {
    interests.put(reader, interest);
    readers.put(interest, reader);
  }

  private synchronized void tell(Store store, ApiObject changed) {
    readers.get(new Interest(store, changed.namespace())).forEach(Runnable::run);
  }

  private Watched watch(Source<?> source) {
    Store store = starter.apply(source);
    store.subscribe((before, after) -> tell(store, Objects.requireNonNullElse(after, before)));
    CountDownLatch filled = new CountDownLatch(1);
    store.whenFilled(filled::countDown);
    return new Watched(store, filled);
  }
}
