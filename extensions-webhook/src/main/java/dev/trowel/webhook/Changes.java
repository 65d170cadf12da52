package dev.trowel.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.json.MergePatch;

/** Carries what is changed in a decoded object over to the JSON that it was decoded from. */
final class Changes {
  private final JsonNode received;
  private final Object object;
  private final JsonNode before;

  private Changes(JsonNode received, Object object) {
    this.received = received;
    this.object = object;
    this.before = Codec.tree(object);
  }

  static Changes watch(JsonNode received, Object object) {
    return new Changes(received, object);
  }

  JsonNode result() {
    return MergePatch.apply(received, MergePatch.between(before, Codec.tree(object)));
  }
}
