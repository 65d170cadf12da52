package dev.trowel.core.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.MergePatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** Patches for what was changed through a class, which may lack some of the object's fields. */
final class TypedEdits {
  private TypedEdits() {}

  /** An element of a list, as the server has it and as the class saw it before the edit. */
  private record Element(JsonNode whole, JsonNode known) {
    JsonNode editedTo(JsonNode after) {
      return after.isObject() ? MergePatch.apply(whole, patch(whole, known, after)) : after;
    }
  }

  /**
   * The merge patch between two states of the class. Such a patch holds a list whole, so each
   * element gets back the fields that only the stored object has.
   *
   * @throws ExtensionException if such fields would be lost, since nothing tells whose they are
   */
  static ObjectNode patch(JsonNode stored, JsonNode before, JsonNode after) {
    ObjectNode patch = MergePatch.between(before, after);
    for (Map.Entry<String, JsonNode> member : patch.properties()) {
      String field = member.getKey();
      if (member.getValue().isObject()) {
        member.setValue(patch(stored.path(field), before.path(field), after.path(field)));
      } else if (member.getValue() instanceof ArrayNode list) {
        complete(field, list, elements(stored.path(field), before.path(field)));
      }
    }
    return patch;
  }

  /**
   * An element is recognized by being unchanged, or else by its name or type. Those without either
   * are paired in their order, if as many have come as have gone.
   */
  private static void complete(String field, ArrayNode list, List<Element> earlier) {
    List<Integer> open = new ArrayList<>(IntStream.range(0, list.size()).boxed().toList());
    open.removeIf(i -> take(earlier, list, i, JsonNode::equals));
    open.removeIf(
        i ->
            identity(list.get(i)).isPresent()
                && take(earlier, list, i, (known, now) -> identity(known).equals(identity(now))));
    open.removeIf(i -> identity(list.get(i)).isPresent());
    earlier.removeIf(gone -> identity(gone.known).isPresent());
    if (open.size() == earlier.size()) {
      open.forEach(i -> list.set(i, earlier.remove(0).editedTo(list.get(i))));
    } else if (!open.isEmpty()
        && earlier.stream().anyMatch(gone -> hasMore(gone.whole, gone.known))) {
      throw new ExtensionException(
          field
              + ": the edit could erase fields that the class lacks, since its elements have no"
              + " name or type; use editJson");
    }
  }

  private static boolean take(
      List<Element> earlier, ArrayNode list, int index, BiPredicate<JsonNode, JsonNode> same) {
    JsonNode now = list.get(index);
    int found = Iterables.indexOf(earlier, element -> same.test(element.known, now));
    if (found >= 0) {
      list.set(index, earlier.remove(found).editedTo(now));
    }
    return found >= 0;
  }

  /** A class may hold a list in another order, as in a set. */
  private static List<Element> elements(JsonNode stored, JsonNode before) {
    List<JsonNode> unpaired = Lists.newArrayList(stored);
    List<Element> paired = new ArrayList<>();
    for (JsonNode known : before) {
      int found = Iterables.indexOf(unpaired, whole -> agrees(whole, known));
      paired.add(new Element(found < 0 ? known : unpaired.remove(found), known));
    }
    return paired;
  }

  private static boolean agrees(JsonNode whole, JsonNode known) {
    if (identity(known).isPresent()) {
      return identity(known).equals(identity(whole));
    }
    return known.isObject()
        ? known
            .propertyStream()
            .allMatch(
                member ->
                    !whole.has(member.getKey())
                        || member.getValue().isArray()
                        || agrees(whole.get(member.getKey()), member.getValue()))
        : known.equals(whole);
  }

  private static boolean hasMore(JsonNode whole, JsonNode known) {
    return whole
        .propertyStream()
        .anyMatch(
            member ->
                !known.has(member.getKey())
                    || hasMore(member.getValue(), known.get(member.getKey())));
  }

  private static Optional<JsonNode> identity(JsonNode element) {
    return Optional.ofNullable(element.get(element.has("name") ? "name" : "type"));
  }
}
