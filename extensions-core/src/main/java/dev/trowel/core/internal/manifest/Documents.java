package dev.trowel.core.internal.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.trowel.core.internal.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.parser.Parser;

/**
 * Builds manifests from a YAML parser's events. The items of a list are handed on one by one, so a
 * list of any length needs the memory of one item.
 */
final class Documents {
  /** Per object, with its aliases expanded. An object that fits into etcd has far fewer. */
  static final int MAX_VALUES = 1_000_000;

  /** What aliases may add to a file, for each value that is written out in it. */
  private static final int MAX_EXPANSION = 200;

  private record Anchored(JsonNode node, long values, int height) {}

  private final Parser parser;
  private final String source;
  private final Consumer<Manifest> sink;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private final List<Manifest> untypedItems = new ArrayList<>();
  private int document;
  private long written;
  private long values;
  private long valuesBeforeObject;
  private int deepest;

  Documents(Parser parser, String source, Consumer<Manifest> sink) {
    this.parser = parser;
    this.source = source;
    this.sink = sink;
  }

  void readAll() {
    while (parser.hasNext()) {
      if (parser.next().getEventId() == Event.ID.DocumentStart) {
        document++;
        anchors.clear();
        untypedItems.clear();
        object(0).ifPresent(this::finish);
      }
    }
  }

  private void finish(Manifest whole) {
    if (whole.kind().endsWith("List")) {
      JsonNode list = whole.json((path, scalar) -> true);
      untypedItems.forEach(item -> sink.accept(item.typed(list)));
    } else {
      sink.accept(whole);
    }
  }

  /** A document or a list item; empty if it is null. */
  private Optional<Manifest> object(int depth) {
    Event start = parser.peekEvent();
    valuesBeforeObject = values;
    JsonNode node = value(depth);
    if (!node.isNull() && !node.isObject()) {
      throw bad(
          start,
          "expected a Kubernetes object, but found "
              + (node.isArray() ? "a bare list" : "plain text"));
    }
    return node instanceof ObjectNode tree
        ? Optional.of(new Manifest(place(start), tree))
        : Optional.empty();
  }

  private JsonNode value(int depth) {
    NodeEvent event = (NodeEvent) parser.next();
    written++;
    if (event instanceof AliasEvent alias) {
      Anchored target = anchors.get(alias.getAlias().getValue());
      if (target == null) {
        throw bad(event, "the alias *" + alias.getAlias() + " has no anchor before it");
      }
      count(event, target.values(), depth + target.height());
      return target.node();
    }
    long before = values;
    int deepestOutside = deepest;
    deepest = depth;
    count(event, 1, depth);
    JsonNode node;
    if (event instanceof ScalarEvent scalar) {
      boolean text =
          !scalar.isPlain() || scalar.getTag().filter(tag -> tag.endsWith(":str")).isPresent();
      node = text ? TextNode.valueOf(scalar.getValue()) : Unquoted.node(scalar.getValue());
    } else {
      node = event.getEventId() == Event.ID.MappingStart ? mapping(depth) : sequence(depth);
    }
    event
        .getAnchor()
        .ifPresent(
            anchor ->
                anchors.put(
                    anchor.getValue(), new Anchored(node, values - before, deepest - depth)));
    deepest = Math.max(deepest, deepestOutside);
    return node;
  }

  private JsonNode sequence(int depth) {
    ArrayNode list = JsonNodeFactory.instance.arrayNode();
    while (!ends(Event.ID.SequenceEnd)) {
      list.add(value(depth + 1));
    }
    return list;
  }

  private JsonNode mapping(int depth) {
    ObjectNode object = Json.object();
    List<JsonNode> merged = new ArrayList<>();
    while (!ends(Event.ID.MappingEnd)) {
      Event event = parser.next();
      if (!(event instanceof ScalarEvent key)) {
        throw bad(event, "a key must be plain text");
      }
      if (key.isPlain() && key.getValue().equals("<<")) {
        JsonNode bases = value(depth);
        (bases.isArray() ? bases : List.of(bases)).forEach(merged::add);
      } else if (depth == 0
          && key.getValue().equals("items")
          && object.path("kind").asText("List").endsWith("List")
          && parser.checkEvent(Event.ID.SequenceStart)) {
        items(object);
      } else if (object.replace(key.getValue(), value(depth + 1)) != null) {
        throw bad(
            key,
            "the key \""
                + key.getValue()
                + "\" appears twice"
                + (depth == 0 ? "; is a --- missing between two objects?" : ""));
      }
    }
    merged.forEach(base -> base.forEachEntry(object::putIfAbsent));
    return object;
  }

  /**
   * kubectl prints a list's kind after its items, so one that lacks its own may have to wait for
   * it.
   */
  private void items(ObjectNode list) {
    parser.next();
    while (!ends(Event.ID.SequenceEnd)) {
      object(1)
          .ifPresent(
              item -> {
                if (!item.kind().isEmpty()) {
                  sink.accept(item);
                } else if (list.has("kind") && list.has("apiVersion")) {
                  sink.accept(item.typed(list));
                } else {
                  untypedItems.add(item);
                }
              });
    }
  }

  private boolean ends(Event.ID end) {
    boolean ended = parser.checkEvent(end);
    if (ended) {
      parser.next();
    }
    return ended;
  }

  private void count(Event at, long more, int depth) {
    values += more;
    deepest = Math.max(deepest, depth);
    if (depth >= Json.MAX_DEPTH) {
      throw bad(at, "exceeds the limit of " + Json.MAX_DEPTH + " levels of nesting");
    }
    if (values - valuesBeforeObject > MAX_VALUES || values > MAX_VALUES + MAX_EXPANSION * written) {
      throw bad(
          at,
          "exceeds the limit of "
              + MAX_VALUES
              + " values in one object, or expands too far through aliases");
    }
  }

  private String place(Event event) {
    return source
        + ", document "
        + document
        + event.getStartMark().map(mark -> ", line " + (mark.getLine() + 1)).orElse("");
  }

  private BadManifestException bad(Event at, String cause) {
    return new BadManifestException(place(at), cause);
  }
}
