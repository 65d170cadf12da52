package dev.trowel.core.internal.runtime;

import dev.trowel.core.internal.client.ResourceKind;
import dev.trowel.core.internal.client.Source;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a {@link Cache} current with one of fabric8's informers. */
final class Informer<R extends ApiObject> implements AutoCloseable {
  private final Source<R> source;
  private final Cache<R> cache;
  private @Nullable SharedIndexInformer<GenericKubernetesResource> running;
  private boolean closed;

  Informer(Source<R> source, Cache<R> cache) {
    this.source = source;
    this.cache = cache;
  }

  Source<R> source() {
    return source;
  }

  Cache<R> cache() {
    return cache;
  }

  /** Completes once the cache is filled. Until then, and ever after, failures are retried. */
  synchronized CompletableFuture<Void> start(KubernetesClient client, Executor executor) {
    if (closed) {
      return new CompletableFuture<>();
    }
    ResourceKind<R> kind = source.kind();
    var objects =
        view(client, executor)
            .genericKubernetesResources(
                new ResourceDefinitionContext.Builder()
                    .withGroup(kind.group())
                    .withVersion(kind.version())
                    .withKind(kind.kind())
                    .withPlural(kind.plural())
                    .withNamespaced(kind.namespaced())
                    .build());
    var scoped =
        source.namespace().isEmpty()
            ? objects.inAnyNamespace()
            : objects.inNamespace(source.namespace());
    var selected =
        source.labelSelector().isEmpty()
            ? scoped
            : scoped.withLabelSelector(source.labelSelector());
    // With a limit fabric8 also asks for a consistent list, not for one that may be old.
    running =
        selected
            .withFields(source.fields())
            .withLimit(source.pageSize())
            .runnableInformer(0)
            .itemStore(new Store())
            .exceptionHandler((started, failure) -> true);
    return running.start().thenRun(cache::markFilled).toCompletableFuture();
  }

  /** Whether it has ended although nobody closed it, as when the host closes its client. */
  synchronized boolean isBroken() {
    return !closed && running != null && running.stopped().toCompletableFuture().isDone();
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (running != null) {
      running.stop();
    }
  }

  /**
   * A client with our decoding and threads on the host's connection. Closing it would close that.
   */
  private KubernetesClient view(KubernetesClient client, Executor executor) {
    HttpClient.Factory sharing =
        new HttpClient.Factory() {
          @Override
          public HttpClient.Builder newBuilder() {
            return (HttpClient.Builder) client.getHttpClient().newBuilder();
          }

          @Override
          public HttpClient.Builder newBuilder(Config config) {
            return newBuilder();
          }
        };
    return new KubernetesClientBuilder()
        .withConfig(client.getConfiguration())
        .withHttpClientFactory(sharing)
        .withTaskExecutor(executor)
        .withKubernetesSerialization(new WatchDecoder<>(source.kind()))
        .build();
  }

  /** The cache, as the informer's store. */
  private final class Store implements ItemStore<GenericKubernetesResource> {
    @Override
    public String getKey(GenericKubernetesResource item) {
      return unwrap(item).key().toString();
    }

    @Override
    public @Nullable GenericKubernetesResource put(String key, GenericKubernetesResource item) {
      return wrap(cache.store(parse(key), unwrap(item)));
    }

    @Override
    public @Nullable GenericKubernetesResource remove(String key) {
      return wrap(cache.store(parse(key), null));
    }

    @Override
    public @Nullable GenericKubernetesResource get(String key) {
      return wrap(cache.watched().get(parse(key)));
    }

    @Override
    public Stream<String> keySet() {
      return cache.watched().keySet().stream().map(ObjectKey::toString);
    }

    @Override
    public Stream<GenericKubernetesResource> values() {
      return cache.watched().values().stream().map(WatchDecoder.Envelope::new);
    }

    @Override
    public int size() {
      return cache.watched().size();
    }

    private ObjectKey parse(String key) {
      int slash = key.indexOf('/');
      return new ObjectKey(key.substring(0, Math.max(slash, 0)), key.substring(slash + 1));
    }

    @SuppressWarnings("unchecked") // Our decoder made it.
    private R unwrap(GenericKubernetesResource item) {
      return (R) ((WatchDecoder.Envelope) item).object;
    }

    private @Nullable GenericKubernetesResource wrap(@Nullable R object) {
      return object == null ? null : new WatchDecoder.Envelope(object);
    }
  }
}
