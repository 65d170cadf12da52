package dev.trowel.seed;

import dev.trowel.core.internal.event.Events;
import dev.trowel.core.model.Seed;
import dev.trowel.core.resource.ObjectKey;
import java.util.Map;

/** Emits Events about Seeds, and counts a repeat on the Event that says the same. Thread-safe. */
final class RepeatedEvents {
  private record Emitted(ObjectKey event, int count) {}

  private final Events events;
  private final Map<String, Emitted> emitted =
      com.google.common.cache.CacheBuilder.newBuilder()
          .maximumSize(100)
          .<String, Emitted>build()
          .asMap();

  RepeatedEvents(Events events) {
    this.events = events;
  }

  void emit(Seed seed, String type, String reason, String action, String message) {
    String key = seed.uid() + " " + message;
    Emitted earlier = emitted.get(key);
    if (earlier != null && events.repeat(earlier.event(), earlier.count() + 1)) {
      emitted.put(key, new Emitted(earlier.event(), earlier.count() + 1));
    } else {
      events
          .emit(seed, type, reason, action, message)
          .ifPresent(event -> emitted.put(key, new Emitted(event, 1)));
    }
  }
}
