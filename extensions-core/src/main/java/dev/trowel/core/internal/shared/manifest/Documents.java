package dev.trowel.core.internal.shared.manifest;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import dev.trowel.core.internal.shared.json.Mappers;
import dev.trowel.core.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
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

  /** Whether a Kubernetes list stands for its items, or is a mapping like any other. */
  enum Lists {
    UNWRAPPED,
    KEPT
  }

  private record Anchored(JsonNode node, long values, long characters, int height) {}

  private final Parser parser;
  private final String source;
  private final int firstLine;
  private final Lists lists;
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
      Parser parser,
      String source,
      int documentsBefore,
      int firstLine,
      Lists lists,
      Consumer<Manifest> sink) {
    this.parser = parser;
    this.source = source;
    this.document = documentsBefore;
    this.firstLine = firstLine;
    this.lists = lists;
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
    if (lists == Lists.UNWRAPPED && whole.isList()) {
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
      node = at(event, () -> Scalars.node(scalar));
    } else {
      node = event.getEventId() == Event.ID.MappingStart ? mapping(depth) : sequence(depth);
    }
    if (event.getAnchor().isPresent()) {
      anchors.put(
          event.getAnchor().get().getValue(),
          new Anchored(
              node, values - valuesBefore, characters - charactersBefore, deepest - depth));
    }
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
    Set<String> ownKeys = new HashSet<>();
    while (!ends(Event.ID.MappingEnd)) {
      Event key = parser.peekEvent();
      if (isMergeKey(key)) {
        parser.next();
        // As with kubectl, they also replace keys that stand before them, and the first map wins.
        bases(key, depth).reverse().forEach(object::setAll);
        continue;
      }
      JsonNode keyNode = key(depth);
      String name = at(key, () -> Scalars.key(keyNode));
      boolean repeated = !ownKeys.add(name);
      boolean holdsItems =
          depth == 0
              && lists == Lists.UNWRAPPED
              && name.equals("items")
              && object.path("kind").asText("List").endsWith("List");
      if (repeated && (holdsItems || (depth == 0 && name.equals("kind")))) {
        throw bad(
            key, "the key \"" + name + "\" appears twice; is a --- missing between two objects?");
      }
      if (holdsItems && parser.checkEvent(Event.ID.SequenceStart)) {
        items(object);
        object.putArray(name);
      } else {
        JsonNode value = value(depth + 1);
        JsonNode earlier = object.replace(name, value);
        if (repeated && !value.equals(earlier)) {
          object.putPOJO(name, new RepeatedKey(place(key), value));
        }
      }
    }
    return object;
  }

  /** A key may have an anchor or be an alias, but does not count as one of the object's values. */
  private JsonNode key(int depth) {
    JsonNode key = value(depth + 1);
    values--;
    written--;
    return key;
  }

  private static boolean isMergeKey(Event event) {
    return event instanceof ScalarEvent key
        && key.getValue().equals("<<")
        && key.getTag().map(tag -> tag.endsWith(":merge")).orElse(key.isPlain());
  }

  /**
   * The maps after a merge key. Those that are written out in place count as a level of nesting.
   */
  private ImmutableList<ObjectNode> bases(Event key, int depth) {
    JsonNode value = value(parser.checkEvent(Event.ID.Alias) ? depth : depth + 1);
    List<JsonNode> bases = value.isArray() ? value.valueStream().toList() : List.of(value);
    if (!bases.stream().allMatch(JsonNode::isObject)) {
      throw bad(key, "<< must be followed by a map or a list of maps");
    }
    return bases.stream().map(ObjectNode.class::cast).collect(toImmutableList());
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

  private <T> T at(Event event, Supplier<T> meaning) {
    try {
      return meaning.get();
    } catch (IllegalArgumentException e) {
      throw bad(event, String.valueOf(e.getMessage()));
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
