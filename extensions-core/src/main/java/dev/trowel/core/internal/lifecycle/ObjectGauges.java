package dev.trowel.core.internal.lifecycle;

import com.google.common.collect.Comparators;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.decision.Requests;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.LastError;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.resource.ObjectKey;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Counts the objects that one controller serves, from its cache, whenever gauges are read. */
final class ObjectGauges<R extends ExtensionResource<?, ?>> {
  /** These series exist even at zero, so that an alert on them resolves. */
  private static final List<String> STATES = List.of("Pending", "Processing", "Error", "Succeeded");

  private final Map<String, String> labels;
  private final Cache<R> objects;
  private final Predicate<R> served;
  private final Clock clock;

  /** By UID. Each retry renews the times in a status, so the first one seen is kept here. */
  private final Map<String, Instant> unfinishedSince = new ConcurrentHashMap<>();

  ObjectGauges(String controller, String kind, Cache<R> objects, Predicate<R> served, Clock clock) {
    this.labels = Map.of("controller", controller, "kind", kind);
    this.objects = objects;
    this.served = served;
    this.clock = clock;
  }

  void export(Setup setup) {
    objects.listen(this::forgetIfFinished);
    setup.export(this::report);
  }

  private void forgetIfFinished(@Nullable R before, @Nullable R after) {
    if (before != null
        && unfinishedSince.containsKey(before.uid())
        && (after == null || !Requests.isUnanswered(after))) {
      unfinishedSince.remove(before.uid());
    }
  }

  private void report(Setup.Gauges gauges) {
    Instant now = clock.instant();
    Multiset<String> states = HashMultiset.create();
    Multiset<String> codes = HashMultiset.create();
    Set<String> unfinished = new HashSet<>();
    for (ObjectKey key : objects.keys()) {
      try {
        R resource = objects.get(key).filter(served).orElse(null);
        if (resource == null) {
          continue;
        }
        resource.lastError().ifPresent(error -> codes.addAll(codesOf(error)));
        if (Requests.isUnanswered(resource)) {
          unfinished.add(resource.uid());
          unfinishedSince.computeIfAbsent(
              resource.uid(), uid -> Requests.askedAt(resource).orElse(now));
        }
        states.add(Requests.stateOf(resource));
      } catch (ExtensionException malformed) {
        states.add("Malformed");
      }
    }
    unfinishedSince.keySet().retainAll(unfinished);
    for (String state : Sets.union(Set.copyOf(STATES), states.elementSet())) {
      gauges.set("trowel_extension_objects", labelled("state", state), states.count(state));
    }
    codes.forEachEntry(
        (code, count) ->
            gauges.set("trowel_extension_object_errors", labelled("code", code), count));
    Instant oldest = unfinishedSince.values().stream().reduce(now, Comparators::min);
    gauges.set(
        "trowel_extension_oldest_unfinished_operation_seconds",
        labels,
        Duration.between(oldest, now).toMillis() / 1e3);
  }

  private static List<String> codesOf(LastError error) {
    return error.codes().isEmpty()
        ? List.of("none")
        : error.codes().stream().map(ErrorCode::toString).distinct().toList();
  }

  private Map<String, String> labelled(String key, String value) {
    return ImmutableMap.<String, String>builder().putAll(labels).put(key, value).buildOrThrow();
  }
}
