package dev.trowel.seed.manifests;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What may have been created in a seed cluster. It is stored as JSON under the key {@code
 * inventory} of a ConfigMap, and extended before anything is applied, so that a crash orphans
 * nothing.
 *
 * @param groups the user's groups, each with the groups that it depends on; a teardown needs them
 *     after the config has forgotten
 */
record Inventory(int version, List<Item> objects, Map<String, List<String>> groups) {
  static final Inventory EMPTY = new Inventory(1, List.of(), Map.of());

  record Item(String group, String kind, String namespace, String name, String component) {
    ObjectId id() {
      return new ObjectId(group, kind, namespace, name);
    }
  }

  static Inventory of(List<Bundle> bundles, List<ManifestGroup> groups) {
    List<Item> objects = new ArrayList<>();
    for (Bundle bundle : bundles) {
      for (ObjectNode object : bundle.objects()) {
        ObjectId id = ObjectId.of(object);
        objects.add(new Item(id.group(), id.kind(), id.namespace(), id.name(), bundle.name()));
      }
    }
    Map<String, List<String>> dependencies = new TreeMap<>();
    groups.forEach(group -> dependencies.put(group.name, group.dependencies));
    return new Inventory(1, objects, dependencies);
  }

  /** This and all of a newer one, which wins where both have an object or a group. */
  Inventory extendedBy(Inventory newer) {
    Map<String, List<String>> all = new TreeMap<>(groups);
    all.putAll(newer.groups);
    return new Inventory(
        1, Stream.concat(notIn(newer).stream(), newer.objects.stream()).toList(), all);
  }

  List<Item> notIn(Inventory other) {
    Set<ObjectId> kept = other.objects.stream().map(Item::id).collect(toSet());
    return objects.stream().filter(item -> !kept.contains(item.id())).toList();
  }

  List<ObjectId> of(String component) {
    return objects.stream().filter(item -> item.component.equals(component)).map(Item::id).toList();
  }

  /** One Seed's inventory in its cluster. */
  record Store(ApiClient api, String seedName) {
    Inventory read() {
      return stored().map(Store::parse).orElse(EMPTY);
    }

    /** Nothing is sent if nothing changes. */
    void update(UnaryOperator<Inventory> change) {
      api.createOrPatch(
          Kinds.CONFIG_MAPS,
          key(),
          map -> {
            Inventory before =
                map.path("metadata").has("uid") ? parse(ours(AnyObject.of(map))) : null;
            Inventory next = change.apply(requireNonNullElse(before, EMPTY));
            if (!next.equals(before)) {
              map.withObject("/metadata/labels").put(SeedObjects.OWNER_LABEL, seedName);
              map.withObjectProperty("data").put("inventory", Json.text(next));
            }
          });
    }

    void delete() {
      stored().ifPresent(api::delete);
    }

    private Optional<AnyObject> stored() {
      return api.get(Kinds.CONFIG_MAPS, key()).map(this::ours);
    }

    private AnyObject ours(AnyObject map) {
      checkState(
          seedName.equals(map.labels().get(SeedObjects.OWNER_LABEL)),
          "%s exists and is not ours",
          map);
      return map;
    }

    private ObjectKey key() {
      return new ObjectKey(Basics.GARDEN, "trowel-inventory-" + seedName);
    }

    private static Inventory parse(AnyObject map) {
      String text = map.field(String.class, "data", "inventory").orElse("{}");
      try {
        Inventory inventory = Json.readStrictly(Json.read(text, JsonNode.class), Inventory.class);
        if (inventory.version != 1) {
          throw new ExtensionException("version: must be 1");
        }
        return inventory;
      } catch (ExtensionException e) {
        throw new ExtensionException(map + ": data.inventory", e);
      }
    }
  }
}
