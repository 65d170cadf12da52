package dev.trowel.core.internal.shared.edit;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.google.common.base.Equivalence;
import com.google.common.graph.Traverser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A value as JSON, with the Java instance that each JSON object was written from. */
final class Snapshot {
  private final JsonNode json;
  private final IdentityHashMap<JsonNode, Object> instances = new IdentityHashMap<>();

  Snapshot(Object value, Function<Object, JsonNode> writer) {
    List<Object> written = new ArrayList<>();
    json = writer.apply(new Traced(value, written));
    List<JsonNode> objects = new ArrayList<>();
    for (JsonNode node : Traverser.<JsonNode>forTree(parent -> parent).depthFirstPreOrder(json)) {
      if (node.isObject()) {
        objects.add(node);
      }
    }
    // The counts differ if a serializer has written raw text.
    for (int i = 0; objects.size() == written.size() && i < objects.size(); i++) {
      instances.put(objects.get(i), written.get(i));
    }
  }

  JsonNode json() {
    return json;
  }

  /** A key that is equal for nodes that were written from the very same instance. */
  Optional<Object> instanceOf(JsonNode node) {
    return Optional.ofNullable(instances.get(node)).map(Equivalence.identity()::wrap);
  }

  /** Writes a value, and lists the instance behind each object that it starts. */
  private record Traced(Object value, List<Object> written) implements JsonSerializable {
    @Override
    public void serialize(JsonGenerator out, SerializerProvider provider) throws IOException {
      provider.defaultSerializeValue(
          value,
          new JsonGeneratorDelegate(out, false) {
            @Override
            public void writeStartObject() throws IOException {
              writeStartObject(new Object());
            }

            @Override
            public void writeStartObject(Object instance, int size) throws IOException {
              writeStartObject(instance);
            }

            @Override
            public void writeStartObject(Object instance) throws IOException {
              written.add(instance);
              super.writeStartObject(instance);
            }
          });
    }

    @Override
    public void serializeWithType(
        JsonGenerator out, SerializerProvider provider, TypeSerializer types) throws IOException {
      serialize(out, provider);
    }
  }
}
