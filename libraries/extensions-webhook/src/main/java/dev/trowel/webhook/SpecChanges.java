package dev.trowel.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.shared.json.Mappers;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;

/** Spares a handler the updates that change only metadata or status. */
final class SpecChanges {
  private SpecChanges() {}

  static <T extends HasMetadata> Handler<T> only(Handler<T> handler) {
    return new Handler<>(
        handler.kind(),
        (received, object, old, context) ->
            old != null && spec(object).equals(spec(old))
                ? received
                : handler.action().apply(received, object, old, context));
  }

  // Secrets and bindings have no field of that name.
  private static JsonNode spec(HasMetadata object) {
    return ((ObjectNode) Mappers.exactTree(object)).remove(List.of("metadata", "status"));
  }
}
