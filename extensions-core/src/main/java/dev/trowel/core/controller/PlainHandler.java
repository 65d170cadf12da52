package dev.trowel.core.controller;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Events;
import dev.trowel.core.client.ObjectGoneException;
import dev.trowel.core.client.Source;
import dev.trowel.core.client.Writer;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.runtime.FurtherWatch;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.reconcile.WorkQueue;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Calls a {@link Reconciler} for the keys of its work queue, while this replica is the leader. */
final class PlainHandler<T extends HasMetadata> implements WorkQueue.Handler {
  /** A null trigger stands for any change outside the status. */
  record Settings<T extends HasMetadata>(
      Source<T> source,
      Reconciler<T> reconciler,
      List<FurtherWatch<?>> watches,
      @Nullable BiPredicate<T, T> trigger,
      QueueOptions options,
      Clock clock) {}

  private record Call<T extends HasMetadata>(
      Writer<T> writer,
      ApiClient client,
      Map<Class<?>, Cache<?>> caches,
      Events events,
      Pass pass,
      Clock clock)
      implements Reconciler.Tools<T> {
    @Override
    @SuppressWarnings("unchecked") // It was put there under this class.
    public <W extends HasMetadata> Cache<W> cache(Class<W> type) {
      checkArgument(
          caches.containsKey(type), "%s is not watched; see PlainController.watch", type.getName());
      return (Cache<W>) requireNonNull(caches.get(type));
    }

    @Override
    public Instant now() {
      return clock.instant();
    }
  }

  private final Settings<T> settings;
  private final Cache<T> objects;

  /**
   * Left as JSON, so that an object that cannot be decoded still gets a reconcile, which reports
   * the decode error.
   */
  private final Cache<AnyObject> stored;

  private final Events events;
  private final Map<Class<?>, Cache<?>> caches = new HashMap<>();

  PlainHandler(Setup setup, Settings<T> settings) {
    this.settings = settings;
    this.objects = setup.cache(settings.source());
    this.stored = setup.cache(settings.source().untyped());
    this.events = Events.of(setup.client(), settings.options().name(), settings.clock());
  }

  void listen(Setup setup) {
    WorkQueue queue = setup.queue(settings.options(), this);
    settings
        .watches()
        .forEach(
            watch -> caches.put(watch.source().kind().type(), watch.listen(setup, queue::add)));
    caches.put(settings.source().kind().type(), objects);
    stored.listen(
        (before, after) -> {
          if (before == null || after == null || triggers(setup.client(), before, after)) {
            queue.add(requireNonNullElse(after, before).key());
          }
        });
  }

  @Override
  public Outcome handle(Pass pass) throws Exception {
    Optional<AnyObject> found = stored.get(pass.key());
    if (found.isEmpty()) {
      return Outcome.done();
    }
    Writer<T> writer =
        pass.client().writer(settings.source().kind(), found.get(), stored::remember);
    T object = writer.current();
    var call = new Call<>(writer, pass.client(), caches, events, pass, settings.clock());
    try {
      return pass.interruptibly(() -> settings.reconciler().reconcile(object, call));
    } catch (ObjectGoneException e) {
      return e.uid().equals(found.get().uid()) ? Outcome.done() : Outcome.failed(e);
    }
  }

  private boolean triggers(ApiClient client, AnyObject before, AnyObject after) {
    BiPredicate<T, T> trigger = settings.trigger();
    if (trigger == null) {
      return !withoutStatus(before).equals(withoutStatus(after));
    }
    ResourceKind<T> kind = settings.source().kind();
    var serialization = client.fabric8().getKubernetesSerialization();
    try {
      return trigger.test(kind.convert(before, serialization), kind.convert(after, serialization));
    } catch (ExtensionException decodeError) {
      return true; // The reconcile reports the decode error, or serves the repaired object.
    }
  }

  private static JsonNode withoutStatus(AnyObject object) {
    ObjectNode json = object.json().without("status");
    json.withObjectProperty("metadata").remove(List.of("resourceVersion", "managedFields"));
    return json;
  }
}
