package dev.trowel.core.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.trowel.core.internal.json.Mappers;
import dev.trowel.core.json.Json;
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

  /** The text that aliases may add to a file. */
  private static final long MAX_ALIASED_CHARACTERS = 128L << 20;

  private record Anchored(JsonNode node, long values, long characters, int height) {}

  private final Parser parser;
  private final String source;
  private final int firstLine;
  private final Consumer<Manifest> sink;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private final List<Manifest> untypedItems = new ArrayList<>();
  private int document;
  private long written;
  private long values;
  private long valuesBeforeObject;
  private long characters;
  private long charactersBeforeObject;
  private long aliasedCharacters;
  private int deepest;

  /** The parser may start further into the source: after some documents, and on a later line. */
  Documents(
      Parser parser, String source, int documentsBefore, int firstLine, Consumer<Manifest> sink) {
    this.parser = parser;
    this.source = source;
    this.document = documentsBefore;
    this.firstLine = firstLine;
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
    if (whole.isList()) {
      untypedItems.forEach(item -> deliver(item.typed(whole)));
      deliver(whole);
    } else {
      sink.accept(untypedItems.isEmpty() ? whole : whole.withItems(untypedItems));
    }
  }

  /** A list still holds its items if it is an item itself, or got them from an alias. */
  private void deliver(Manifest manifest) {
    if (manifest.isList()) {
      manifest.items().forEach(item -> deliver(item.typed(manifest)));
    } else {
      sink.accept(manifest);
    }
  }

  /** A document or a list item; empty if it is null. */
  private Optional<Manifest> object(int depth) {
    String origin = place(parser.peekEvent());
    valuesBeforeObject = values;
    charactersBeforeObject = characters;
    return Manifest.of(origin, value(depth));
  }

  private JsonNode value(int depth) {
    NodeEvent event = (NodeEvent) parser.next();
    written++;
    if (event instanceof AliasEvent alias) {
      Anchored target = anchors.get(alias.getAlias().getValue());
      if (target == null) {
        throw bad(event, "the alias *" + alias.getAlias() + " has no anchor before it");
      }
      aliasedCharacters += target.characters();
      count(event, target.values(), target.characters(), depth + target.height());
      return target.node();
    }
    long valuesBefore = values;
    long charactersBefore = characters;
    int deepestOutside = deepest;
    deepest = depth;
    count(event, 1, event instanceof ScalarEvent scalar ? scalar.getValue().length() : 0, depth);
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
                    anchor.getValue(),
                    new Anchored(
                        node,
                        values - valuesBefore,
                        characters - charactersBefore,
                        deepest - depth)));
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
      String name = key.getValue();
      characters += name.length();
      if (key.isPlain() && name.equals("<<")) {
        merged.addAll(bases(key, depth));
      } else if (depth == 0 && object.has(name)) {
        throw bad(
            key, "the key \"" + name + "\" appears twice; is a --- missing between two objects?");
      } else if (depth == 0
          && name.equals("items")
          && object.path("kind").asText("List").endsWith("List")
          && parser.checkEvent(Event.ID.SequenceStart)) {
        items(object);
        object.putArray(name);
      } else {
        JsonNode value = value(depth + 1);
        JsonNode earlier = object.replace(name, value);
        if (earlier != null && !earlier.equals(value)) {
          object.putPOJO(name, new RepeatedKey(place(key)));
        }
      }
    }
    merged.forEach(base -> base.forEachEntry(object::putIfAbsent));
    return object;
  }

  /**
   * The maps after a merge key. Those that are written out in place count as a level of nesting.
   */
  private List<JsonNode> bases(Event key, int depth) {
    JsonNode value = value(parser.checkEvent(Event.ID.Alias) ? depth : depth + 1);
    List<JsonNode> bases = value.isArray() ? value.valueStream().toList() : List.of(value);
    if (!bases.stream().allMatch(base -> base.isObject() || base.isNull())) {
      throw bad(key, "<< must be followed by a map or a list of maps");
    }
    return bases;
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
                if (!item.kind().isEmpty() || (list.has("kind") && list.has("apiVersion"))) {
                  deliver(item.typed(new Manifest(source, list)));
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

  private void count(Event at, long moreValues, long moreCharacters, int depth) {
    values += moreValues;
    characters += moreCharacters;
    deepest = Math.max(deepest, depth);
    if (depth >= Mappers.MAX_DEPTH) {
      throw bad(at, "exceeds the limit of " + Mappers.MAX_DEPTH + " levels of nesting");
    }
    if (characters - charactersBeforeObject > Text.MAX_OBJECT_BYTES) {
      throw bad(at, "exceeds the limit of 16 MiB for one object, with its aliases expanded");
    }
    if (aliasedCharacters > MAX_ALIASED_CHARACTERS) {
      throw bad(at, "exceeds the limit of 128 MiB of text that aliases may add to a file");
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
        + event.getStartMark().map(mark -> ", line " + (firstLine + mark.getLine())).orElse("");
  }

  private BadManifestException bad(Event at, String cause) {
    return new BadManifestException(place(at), cause);
  }
}
