package dev.trowel.core.internal.runtime;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import com.google.common.util.concurrent.MoreExecutors;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The objects of one watch, which any number of {@link CacheView}s share. Thread-safe. */
final class Store {
  private static final Logger LOG = LoggerFactory.getLogger(Store.class);

  private final ConcurrentNavigableMap<ObjectKey, ApiObject> watched =
      new ConcurrentSkipListMap<>(
          Comparator.comparing(ObjectKey::namespace).thenComparing(ObjectKey::name));

  /** Versions that a writer has seen and the watch has not yet delivered. */
  private final Map<ObjectKey, ApiObject> ahead = new ConcurrentHashMap<>();

  private final List<Cache.Listener<ApiObject>> listeners = new CopyOnWriteArrayList<>();
  private final Function<ObjectKey, Optional<ApiObject>> server;
  private final CompletableFuture<Void> filled = new CompletableFuture<>();

  /** One at a time, since the heap would grow to hold several large objects, and stay so. */
  private final Executor earlyReader;

  /** How many objects may still be read ahead of the first list. More would only slow that down. */
  private final AtomicInteger earlyReads = new AtomicInteger(10);

  private volatile boolean complete;

  Store(Function<ObjectKey, Optional<ApiObject>> server, Executor executor) {
    this.server = server;
    this.earlyReader = MoreExecutors.newSequentialExecutor(executor);
  }

  /** The listener hears of every present object as new, and from there on of each change. */
  synchronized void subscribe(Cache.Listener<ApiObject> listener) {
    listeners.add(listener);
    watched.values().forEach(object -> guarded(object, () -> listener.changed(null, object)));
  }

  void unsubscribe(Cache.Listener<ApiObject> listener) {
    listeners.remove(listener);
  }

  /** The object, never older than a version passed to {@link #remember}. */
  Optional<ApiObject> get(ObjectKey key) {
    boolean trusted = complete;
    return known(key).or(() -> trusted ? Optional.empty() : server.apply(key));
  }

  /** Whether an object that is not here does not exist. */
  boolean isComplete() {
    return complete;
  }

  /** See {@link Cache#requestAheadOfList}. */
  boolean requestAheadOfList(ObjectKey key) {
    boolean pending = isPending(key);
    if (pending && earlyReads.getAndDecrement() > 0) {
      earlyReader.execute(() -> fetchEarly(key));
    }
    return pending;
  }

  private boolean isPending(ObjectKey key) {
    return !filled.isDone() && !watched.containsKey(key);
  }

  private void fetchEarly(ObjectKey key) {
    try {
      if (isPending(key)) {
        server.apply(key).ifPresent(this::storeIfPending);
      }
    } catch (RuntimeException e) {
      LOG.debug("{} is left to the list: {}", key, Failure.messageOf(e));
    }
  }

  /** Runs an action once the first list is complete; at once if it is. It must not block. */
  void whenFilled(Runnable action) {
    var unused = filled.thenRun(() -> guarded("a watched object", action));
  }

  private Optional<ApiObject> known(ObjectKey key) {
    // In this order, since an entry leaves the first map only after the second has caught up.
    ApiObject written = ahead.get(key);
    return Optional.ofNullable(watched.get(key))
        .map(seen -> written != null && isNewer(written, seen) ? written : seen);
  }

  Set<ObjectKey> keys() {
    return Collections.unmodifiableSet(watched.keySet());
  }

  List<ApiObject> inNamespace(String namespace) {
    return watched.tailMap(new ObjectKey(namespace, "")).keySet().stream()
        .takeWhile(key -> key.namespace().equals(namespace))
        .flatMap(key -> get(key).stream())
        .toList();
  }

  /**
   * Notes a version that came from the server by another way than the watch. No listener hears of
   * it.
   */
  void remember(ApiObject version) {
    ahead.put(version.key(), version);
    forgetIfCaughtUp(version.key());
  }

  CompletableFuture<Void> filled() {
    return filled;
  }

  /**
   * Starts a list that is read from current data, and returns what takes its objects. They count
   * even if they are older than what is known, as they are after etcd was restored from a backup.
   */
  Consumer<ApiObject> beginList() {
    Map<ObjectKey, ApiObject> writtenBefore = Map.copyOf(ahead);
    return listed -> {
      ApiObject written = writtenBefore.get(listed.key());
      if (written != null && isNewer(written, listed) && ahead.remove(listed.key(), written)) {
        startOver(listed);
      } else {
        store(listed.key(), listed);
      }
    };
  }

  private synchronized void startOver(ApiObject object) {
    watched.put(object.key(), object);
    tell(null, object);
  }

  /** Ends a list: whatever it did not bring is gone. */
  synchronized void retain(Set<ObjectKey> listed) {
    Sets.difference(watched.keySet(), listed).immutableCopy().forEach(key -> store(key, null));
    complete = true;
    filled.complete(null);
  }

  /** Gives up on watching for now, so that each read asks the server. */
  synchronized void bypass() {
    complete = false;
    watched.clear();
    filled.complete(null);
  }

  private synchronized void storeIfPending(ApiObject object) {
    if (isPending(object.key())) {
      store(object.key(), object);
    }
  }

  /** Stores what the watch delivered: a version, or null for a deletion. */
  synchronized void store(ObjectKey key, @Nullable ApiObject after) {
    ApiObject before = after == null ? watched.remove(key) : watched.put(key, after);
    forgetIfCaughtUp(key);
    if (before != null && after != null && !before.uid().equals(after.uid())) {
      tell(before, null); // A new list can hide a deletion.
      tell(null, after);
    } else if (before != null && after != null && isNewer(before, after)) {
      tell(null, after); // What was done about the later version has been undone.
    } else if (!Objects.equals(versionOf(before), versionOf(after))) {
      tell(before, after);
    }
  }

  private void forgetIfCaughtUp(ObjectKey key) {
    ahead.computeIfPresent(
        key,
        (same, written) -> {
          ApiObject seen = watched.get(key);
          return seen != null && isNewer(written, seen) ? written : null;
        });
  }

  private void tell(@Nullable ApiObject before, @Nullable ApiObject after) {

    listeners.forEach(
        listener ->
            guarded(requireNonNullElse(after, before), () -> listener.changed(before, after)));
  }

  private static void guarded(Object subject, Runnable action) {
    try {
      action.run();
    } catch (Throwable e) {
      Failure.log(LOG, "Ignoring a change of " + subject, e);
    }
  }

  private static @Nullable String versionOf(@Nullable ApiObject object) {
    return object == null ? null : object.resourceVersion();
  }

  /** The versions of one kind are rising decimal numbers. */
  static boolean isNewer(ApiObject one, ApiObject other) {
    return Comparator.comparingInt(String::length)
            .thenComparing(Comparator.naturalOrder())
            .compare(one.resourceVersion(), other.resourceVersion())
        > 0;
  }
}
