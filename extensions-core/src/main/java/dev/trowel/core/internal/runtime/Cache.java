package dev.trowel.core.internal.runtime;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import dev.trowel.core.internal.failure.Loggable;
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
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The newest known version of each watched object. Thread-safe.
 *
 * <p>Listeners hear nothing until the caches that the {@link Manager} waits for are filled. Then
 * they hear of every object as new, before any worker starts, and from there on of each change as
 * it is stored.
 */
public final class Cache<R extends ApiObject> {
  private static final Logger LOG = LoggerFactory.getLogger(Cache.class);

  /** Hears of changes, on the watch's thread. It must not block. */
  @FunctionalInterface
  public interface Listener<R> {
    /** A new object has no {@code before}, a deleted one no {@code after}. Never both are null. */
    void changed(@Nullable R before, @Nullable R after);
  }

  private final ConcurrentNavigableMap<ObjectKey, R> watched =
      new ConcurrentSkipListMap<>(
          Comparator.comparing(ObjectKey::namespace).thenComparing(ObjectKey::name));

  /** Versions that a writer has seen and the watch has not yet delivered. */
  private final Map<ObjectKey, R> ahead = new ConcurrentHashMap<>();

  private final List<Listener<R>> listeners = new CopyOnWriteArrayList<>();
  private final Function<ObjectKey, Optional<R>> server;
  private final CompletableFuture<Void> filled = new CompletableFuture<>();
  private boolean announced;

  Cache(Function<ObjectKey, Optional<R>> server) {
    this.server = server;
  }

  /** Adds a listener. Call it while the controller is being installed. */
  public void listen(Listener<R> listener) {
    listeners.add(listener);
  }

  /** The object, never older than a version passed to {@link #remember}. */
  public Optional<R> get(ObjectKey key) {
    // A cache that is still being filled, or an optional one that has no watch, asks the server.
    boolean complete = filled.isDone();
    return known(key).or(() -> complete ? Optional.empty() : server.apply(key));
  }

  /** Whether {@link #get} would have to ask the server. */
  public boolean isPending(ObjectKey key) {
    return !filled.isDone() && !watched.containsKey(key);
  }

  /** Reads one object ahead of the first list, and stores it as that would. It blocks. */
  public void fetchEarly(ObjectKey key) {
    if (isPending(key)) {
      server.apply(key).ifPresent(this::storeIfPending);
    }
  }

  /** Runs an action once the first list is complete; at once if it is. It must not block. */
  public void whenFilled(Runnable action) {
    var unused = filled.thenRun(() -> guarded("a watched object", action));
  }

  private Optional<R> known(ObjectKey key) {
    // In this order, since an entry leaves the first map only after the second has caught up.
    R written = ahead.get(key);
    return Optional.ofNullable(watched.get(key))
        .map(seen -> written != null && isNewer(written, seen) ? written : seen);
  }

  /** The keys of all objects. */
  public Set<ObjectKey> keys() {
    return Collections.unmodifiableSet(watched.keySet());
  }

  /** The objects of one namespace. */
  public List<R> inNamespace(String namespace) {
    return watched.tailMap(new ObjectKey(namespace, "")).keySet().stream()
        .takeWhile(key -> key.namespace().equals(namespace))
        .flatMap(key -> get(key).stream())
        .toList();
  }

  /**
   * Notes a version that came from the server by another way than the watch. No listener hears of
   * it.
   */
  public void remember(R version) {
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
  Consumer<R> beginList() {
    Map<ObjectKey, R> writtenBefore = Map.copyOf(ahead);
    return listed -> {
      R written = writtenBefore.get(listed.key());
      if (written != null && isNewer(written, listed) && ahead.remove(listed.key(), written)) {
        startOver(listed);
      } else {
        store(listed.key(), listed);
      }
    };
  }

  private synchronized void startOver(R object) {
    watched.put(object.key(), object);
    tell(null, object);
  }

  /** Ends a list: whatever it did not bring is gone. */
  synchronized void retain(Set<ObjectKey> listed) {
    Sets.difference(watched.keySet(), listed).immutableCopy().forEach(key -> store(key, null));
    filled.complete(null);
  }

  private synchronized void storeIfPending(R object) {
    if (isPending(object.key())) {
      store(object.key(), object);
    }
  }

  synchronized void announce() {
    announced = true;
    watched.values().forEach(object -> tell(null, object));
  }

  /** Stores what the watch delivered: a version, or null for a deletion. */
  synchronized void store(ObjectKey key, @Nullable R after) {
    R before = after == null ? watched.remove(key) : watched.put(key, after);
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
          R seen = watched.get(key);
          return seen != null && isNewer(written, seen) ? written : null;
        });
  }

  private void tell(@Nullable R before, @Nullable R after) {
    if (!announced) {
      return;
    }
    listeners.forEach(
        listener ->
            guarded(requireNonNullElse(after, before), () -> listener.changed(before, after)));
  }

  private static void guarded(Object subject, Runnable action) {
    try {
      action.run();
    } catch (Throwable e) {
      Loggable failure = Loggable.of(e);
      LOG.error("Ignoring a change of {}: {}", subject, failure.summary(), failure);
    }
  }

  private static @Nullable String versionOf(@Nullable ApiObject object) {
    return object == null ? null : object.resourceVersion();
  }

  /** The versions of one kind are rising decimal numbers. */
  private static boolean isNewer(ApiObject one, ApiObject other) {
    return Comparator.comparingInt(String::length)
            .thenComparing(Comparator.naturalOrder())
            .compare(one.resourceVersion(), other.resourceVersion())
        > 0;
  }
}
