package dev.trowel.testkit.internal.machines;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Writer;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * One namespace's objects, as the watches and the stand-in's own writes have shown them. A
 * reconcile thus reads nothing from the server, and never sees a machine that it has deleted.
 * Thread-safe.
 */
public final class MachineStore {
  private final ApiClient api;
  private final String namespace;
  private final Map<MachineKind, Map<String, MachineObject>> objects =
      new EnumMap<>(MachineKind.class);
  private final Set<String> goneUids = new HashSet<>();
  private long changes;

  public MachineStore(ApiClient api, String namespace) {
    this.api = api;
    this.namespace = namespace;
  }

  public String namespace() {
    return namespace;
  }

  /** Grows with each version that is news. */
  synchronized long changes() {
    return changes;
  }

  synchronized List<MachineObject> all(MachineKind kind) {
    return List.copyOf(byName(kind).values());
  }

  synchronized Optional<MachineObject> find(MachineKind kind, String name) {
    return Optional.ofNullable(byName(kind).get(name));
  }

  /** Asks the server on a miss, since one kind's watch may be ahead of another's. */
  Optional<MachineObject> fetch(MachineKind kind, String name) {
    if (find(kind, name).isEmpty() && !name.isEmpty()) {
      api.get(kind.resource, new ObjectKey(namespace, name)).ifPresent(it -> note(kind, it));
    }
    return find(kind, name);
  }

  List<MachineObject> ownedBy(MachineObject owner, MachineKind kind) {
    return all(kind).stream().filter(it -> it.isOwnedBy(owner)).toList();
  }

  /** Returns whether this is news. */
  @CanIgnoreReturnValue
  public synchronized boolean note(MachineKind kind, AnyObject version) {
    MachineObject known = byName(kind).get(version.name());
    if (goneUids.contains(version.uid())
        || (known != null && revisionOf(known.object()) >= revisionOf(version))) {
      return false;
    }
    byName(kind).put(version.name(), new MachineObject(kind, version));
    changes++;
    return true;
  }

  /** Returns whether this is news. */
  @CanIgnoreReturnValue
  public synchronized boolean noteGone(MachineKind kind, AnyObject last) {
    if (!goneUids.add(last.uid())) {
      return false;
    }
    byName(kind).values().removeIf(it -> it.object().uid().equals(last.uid()));
    changes++;
    return true;
  }

  /** Catches up with the server, ahead of the watches. */
  void refresh() {
    for (MachineKind kind : MachineKind.values()) {
      List<MachineObject> known = all(kind);
      List<AnyObject> present = api.list(kind.in(namespace)).toList();
      known.stream()
          .map(MachineObject::object)
          .filter(old -> present.stream().noneMatch(it -> it.uid().equals(old.uid())))
          .forEach(old -> noteGone(kind, old));
      present.forEach(it -> note(kind, it));
    }
  }

  @CanIgnoreReturnValue
  MachineObject create(MachineKind kind, ObjectNode json) {
    return written(kind, api.create(kind.resource, namespace, json));
  }

  /** Writes only if the edit changes something. */
  @CanIgnoreReturnValue
  MachineObject edit(MachineObject it, Consumer<ObjectNode> edit) {
    return written(it.kind(), api.writer(it.object()).editJson(edit));
  }

  @CanIgnoreReturnValue
  MachineObject editStatus(MachineObject it, Consumer<ObjectNode> edit) {
    return written(it.kind(), api.writer(it.object()).editStatusJson(Writer.Guard.VERSION, edit));
  }

  /** Adds or removes a finalizer. An object that is being deleted gets none. */
  @CanIgnoreReturnValue
  MachineObject hold(MachineObject it, String finalizer, boolean held) {
    if (it.object().finalizers().contains(finalizer) == held || (held && it.isDeleting())) {
      return it;
    }
    Writer<AnyObject> writer = api.writer(it.object());
    return written(
        it.kind(), held ? writer.addFinalizer(finalizer) : writer.removeFinalizer(finalizer));
  }

  void delete(MachineObject it) {
    if (it.isDeleting()) {
      return;
    }
    ObjectNode options = Json.object();
    options.putObject("preconditions").put("uid", it.object().uid());
    var kind = it.kind().resource;
    String answer =
        api.send("DELETE", kind.path(it.object().key()), "application/json", Json.text(options));
    if (Json.read(answer, ObjectNode.class).at("/metadata/finalizers").isEmpty()) {
      noteGone(it.kind(), it.object());
    } else {
      note(it.kind(), kind.type().cast(kind.decode(RawJson.of(answer))));
    }
  }

  private MachineObject written(MachineKind kind, AnyObject version) {
    if (version.isDeleting() && version.finalizers().isEmpty()) {
      noteGone(kind, version);
    } else {
      note(kind, version);
    }
    return new MachineObject(kind, version);
  }

  private Map<String, MachineObject> byName(MachineKind kind) {
    return objects.computeIfAbsent(kind, unused -> new TreeMap<>());
  }

  private static long revisionOf(AnyObject version) {
    return Long.parseLong(version.resourceVersion());
  }
}
