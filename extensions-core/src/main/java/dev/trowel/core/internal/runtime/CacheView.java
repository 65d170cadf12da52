package dev.trowel.core.internal.runtime;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** One controller's view of a {@link Store}, in the class that it asked for. */
final class CacheView<T extends HasMetadata> implements Cache<T> {
  private final Store store;
  private final ResourceKind<T> kind;
  private final KubernetesSerialization serialization;
  private final List<Listener<ApiObject>> listeners = new CopyOnWriteArrayList<>();

  CacheView(Store store, ResourceKind<T> kind, KubernetesSerialization serialization) {
    this.store = store;
    this.kind = kind;
    this.serialization = serialization;
  }

  void open() {
    listeners.forEach(store::subscribe);
  }

  void close() {
    listeners.forEach(store::unsubscribe);
  }

  @Override
  public void listen(Listener<T> listener) {
    listeners.add(
        (before, after) ->
            listener.changed(
                before == null ? null : earlier(before, after),
                after == null ? null : typed(after)));
  }

  @Override
  public Optional<T> get(ObjectKey key) {
    return store.get(key).map(this::typed);
  }

  @Override
  public Set<ObjectKey> keys() {
    return store.keys();
  }

  @Override
  public List<T> inNamespace(String namespace) {
    return store.inNamespace(namespace).stream().map(this::typed).toList();
  }

  @Override
  public void remember(ApiObject version) {
    store.remember(version);
  }

  @Override
  public void whenFilled(Runnable action) {
    store.whenFilled(action);
  }

  @Override
  public boolean requestAheadOfList(ObjectKey key) {
    return store.requestAheadOfList(key);
  }

  /** An object whose earlier version did not fit the class was never heard of, and so is new. */
  private @Nullable T earlier(ApiObject before, @Nullable ApiObject after) {
    try {
      return typed(before);
    } catch (ExtensionException decodeError) {
      if (after == null) {
        throw decodeError;
      }
      return null;
    }
  }

  private T typed(ApiObject object) {
    return kind.convert(object, serialization);
  }
}
