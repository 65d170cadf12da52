package dev.trowel.core.internal.shared.edit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.trowel.core.internal.shared.json.Mappers;
import dev.trowel.core.json.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries what is changed in a decoded object over to the JSON that it was decoded from.
 *
 * <p>A class drops fields that it lacks and rewrites some values. So the object is written before
 * and after the change, and wherever the two agree, the received JSON stands. A part that has moved
 * is known by its Java instance. A copy of a list element, as builders make, is known by its
 * content, or else by a field such as {@code name}, or else by its place.
 */
public final class Changes {
  private static final List<String> KEYS =
      List.of("name", "path", "containerName", "key", "type", "id");

  /** One part, as it was received and as its class wrote it before the change. */
  private record Origin(String name, JsonNode received, JsonNode before) {
    static final Origin NONE = new Origin("", MissingNode.getInstance(), MissingNode.getInstance());

    Origin field(String field) {
      return new Origin(field, received.path(field), before.path(field));
    }

    boolean hasUnknownFields() {
      return received
              .propertyStream()
              .map(Map.Entry::getKey)
              .anyMatch(key -> !before.has(key) || field(key).hasUnknownFields())
          || elements().stream().anyMatch(Origin::hasUnknownFields);
    }

    /** A class may hold a list as a set, and so reorder it or drop repeats. */
    List<Origin> elements() {
      List<Origin> elements = new ArrayList<>();
      for (int i = 0; before.isArray() && i < before.size(); i++) {
        JsonNode element = before.get(i);
        JsonNode inPlace = received.has(i) ? received.get(i) : element;
        Stream<JsonNode> agreeing = received.valueStream().filter(each -> agree(each, element));
        JsonNode source = agree(inPlace, element) ? inPlace : agreeing.findFirst().orElse(inPlace);
        elements.add(new Origin(name, source, element));
      }
      return elements;
    }

    private static boolean agree(JsonNode one, JsonNode other) {
      if ((one.isTextual() && other.isTextual())
          || (one.isIntegralNumber() && other.isIntegralNumber())) {
        return one.equals(other);
      }
      return other
          .propertyStream()
          .allMatch(field -> agree(one.path(field.getKey()), field.getValue()));
    }
  }

  private final Object object;
  private final Origin root;
  private final ListMultimap<Object, Origin> byInstance = ArrayListMultimap.create();
  private final Function<Object, JsonNode> writer;
  private final Snapshot before;
  private @Nullable String unclearList;

  private Changes(JsonNode received, Object object, Function<Object, JsonNode> writer) {
    this.object = object;
    this.writer = writer;
    this.before = new Snapshot(object, writer);
    this.root = new Origin("", received, before.json());
    index(root);
  }

  /** Starts to watch an object that Trowel's own mapper has just decoded. */
  public static Changes watch(JsonNode received, Object object) {
    return watch(received, object, Mappers::exactTree);
  }

  /** Starts to watch an object that another mapper has just decoded, and will write. */
  public static Changes watch(JsonNode received, Object object, Function<Object, JsonNode> writer) {
    return new Changes(received, object, writer);
  }

  /** The received JSON with the changes made since. It may share nodes with that. */
  public JsonNode result() {
    Snapshot after = new Snapshot(object, writer);
    return merge(root, after.json(), after);
  }

  /**
   * The field of a list in which {@link #result} has dropped an element with unknown fields, and
   * taken another for new that may be its changed copy.
   */
  public Optional<String> unclearList() {
    return Optional.ofNullable(unclearList);
  }

  private void index(Origin part) {
    before.instanceOf(part.before).ifPresent(instance -> byInstance.put(instance, part));
    part.before.properties().forEach(field -> index(part.field(field.getKey())));
    part.elements().forEach(this::index);
  }

  private JsonNode merge(Origin likely, JsonNode now, Snapshot after) {
    Origin origin =
        after
            .instanceOf(now)
            .map(byInstance::get)
            .filter(found -> found.size() == 1)
            .map(found -> found.get(0))
            .orElse(likely);
    if (now.isObject() && (origin.received.isObject() || !now.equals(origin.before))) {
      return mergeFields(origin, now, after);
    }
    if (now.isArray()
        && (now.valueStream().anyMatch(JsonNode::isContainerNode) || !now.equals(origin.before))) {
      return mergeElements(origin, now, after);
    }
    return now.equals(origin.before) ? origin.received : now;
  }

  private JsonNode mergeFields(Origin origin, JsonNode now, Snapshot after) {
    ObjectNode merged = Json.object();
    for (Map.Entry<String, JsonNode> field : origin.received.properties()) {
      if (now.has(field.getKey()) || !origin.before.has(field.getKey())) {
        merged.set(field.getKey(), field.getValue());
      }
    }
    for (Map.Entry<String, JsonNode> field : now.properties()) {
      Origin part = origin.field(field.getKey());
      // What the class has filled in by itself is no change.
      if (part.received.isContainerNode() || !field.getValue().equals(part.before)) {
        merged.set(field.getKey(), merge(part, field.getValue(), after));
      }
    }
    return merged;
  }

  private JsonNode mergeElements(Origin origin, JsonNode now, Snapshot after) {
    List<Origin> earlier = origin.elements();
    Pairing pairing = new Pairing(earlier, now);
    pairing.by(before::instanceOf, after::instanceOf);
    pairing.by(Optional::of, Optional::of);
    pairing.by(Changes::keyOf, Changes::keyOf);
    pairing.byPlace();
    if (pairing.isUnclear()) {
      unclearList = origin.name;
    }
    ArrayNode merged = Json.object().arrayNode();
    for (int i = 0; i < now.size(); i++) {
      merged.add(merge(pairing.origins.get(i), now.get(i), after));
    }
    // A class that holds the list as a set has not changed it by reordering it or dropping repeats.
    boolean asReceived =
        earlier.size() != origin.received.size()
            || Iterables.elementsEqual(merged, Lists.transform(earlier, Origin::received));
    return asReceived && now.equals(origin.before) ? origin.received : merged;
  }

  private static Optional<Object> keyOf(JsonNode element) {
    return KEYS.stream()
        .filter(element::has)
        .findFirst()
        .map(key -> List.of(key, element.get(key)));
  }

  /** Finds the earlier element, if any, that each element of a list comes from. */
  private static final class Pairing {
    private final List<Origin> unclaimed;
    private final JsonNode now;
    private final List<Integer> earlierKeyless;
    private final List<Integer> laterKeyless;
    final List<Origin> origins;

    Pairing(List<Origin> earlier, JsonNode now) {
      this.unclaimed = new ArrayList<>(earlier);
      this.now = now;
      this.earlierKeyless = keyless(earlier.size(), i -> earlier.get(i).before);
      this.laterKeyless = keyless(now.size(), now::get);
      this.origins = new ArrayList<>(Collections.nCopies(now.size(), Origin.NONE));
    }

    void by(
        Function<JsonNode, Optional<Object>> earlierKey,
        Function<JsonNode, Optional<Object>> laterKey) {
      ListMultimap<Object, Integer> places = LinkedListMultimap.create();
      for (int i = 0; i < unclaimed.size(); i++) {
        int place = i;
        if (isSome(unclaimed.get(i))) {
          earlierKey.apply(unclaimed.get(i).before).ifPresent(key -> places.put(key, place));
        }
      }
      for (int i = 0; i < now.size() && !places.isEmpty(); i++) {
        if (!isSome(origins.get(i))) {
          List<Integer> found = laterKey.apply(now.get(i)).map(places::get).orElse(List.of());
          if (!found.isEmpty()) {
            origins.set(i, unclaimed.set(found.remove(0), Origin.NONE));
          }
        }
      }
    }

    /** Only among elements that have no key: under another name, it is another element. */
    void byPlace() {
      boolean sameLength = earlierKeyless.size() == laterKeyless.size();
      for (int i = 0; sameLength && i < laterKeyless.size(); i++) {
        if (!isSome(origins.get(laterKeyless.get(i)))) {
          origins.set(laterKeyless.get(i), unclaimed.set(earlierKeyless.get(i), Origin.NONE));
        }
      }
    }

    boolean isUnclear() {
      return laterKeyless.stream().map(origins::get).anyMatch(origin -> !isSome(origin))
          && earlierKeyless.stream().map(unclaimed::get).anyMatch(Origin::hasUnknownFields);
    }

    private static List<Integer> keyless(int size, IntFunction<JsonNode> element) {
      return IntStream.range(0, size)
          .filter(i -> keyOf(element.apply(i)).isEmpty())
          .boxed()
          .toList();
    }

    private static boolean isSome(Origin origin) {
      return !origin.before.isMissingNode();
    }
  }
}
