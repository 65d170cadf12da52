package dev.trowel.actuators.worker;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.trowel.core.Context;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.ObjectGoneException;
import dev.trowel.core.client.Source;
import dev.trowel.core.client.Writer;
import dev.trowel.core.flow.Task;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads and writes the objects of machine-controller-manager in one namespace. */
record MachineObjects(Context context, String namespace) {
  private static final int AT_ONCE = 50;
  private static final String FORCE_DELETION = "force-deletion";

  /** As the server has them now. */
  List<AnyObject> list(Source<AnyObject> source) {
    return context.seed().list(source.in(namespace)).toList();
  }

  Map<String, AnyObject> byName(Source<AnyObject> source) {
    return list(source).stream().collect(toMap(AnyObject::name, object -> object));
  }

  /** From the watch, which may lag. */
  List<AnyObject> watched(Source<AnyObject> source) throws InterruptedException {
    return context.watched(source, namespace);
  }

  /** Just enough of an object to delete it and see it go, as it is held during a long wait. */
  static AnyObject identityOf(AnyObject object) {
    ObjectNode identity = object.json().retain("apiVersion", "kind", "metadata");
    identity.withObjectProperty("metadata").retain("namespace", "name", "uid", "deletionTimestamp");
    return object.resourceKind().orElseThrow().read(identity);
  }

  /**
   * Creates an object, or sends what an edit changes in the version that was listed, guarded by
   * that version.
   */
  AnyObject write(
      Source<AnyObject> source,
      String name,
      @Nullable AnyObject listed,
      Consumer<ObjectNode> edit) {
    ApiClient seed = context.seed();
    try {
      if (listed != null) {
        return seed.writer(listed).editJson(edit);
      }
      ObjectNode fresh = Json.object();
      fresh.putObject("metadata").put("name", name);
      edit.accept(fresh);
      return seed.create(source.kind(), namespace, fresh);
    } catch (KubernetesClientException e) {
      if (!(e instanceof ObjectGoneException) && !ApiFailure.CONFLICT.is(e)) {
        throw e;
      }
      return seed.createOrPatch(source.kind(), new ObjectKey(namespace, name), edit);
    }
  }

  void createIfAbsent(Source<AnyObject> source, List<ObjectNode> objects) throws Exception {
    forEach(
        objects,
        object -> {
          ObjectNode copy = object.deepCopy();
          copy.withObjectProperty("metadata").put("namespace", namespace).remove("resourceVersion");
          try {
            context.seed().create(source.kind(), namespace, copy);
          } catch (KubernetesClientException e) {
            // A conflict does not prove that it exists: a contended quota gives one too.
            ObjectKey key = new ObjectKey(namespace, copy.at("/metadata/name").asText());
            if (!ApiFailure.CONFLICT.is(e) || !context.seed().exists(source.kind(), key)) {
              throw e;
            }
          }
        });
  }

  void delete(List<AnyObject> objects) throws Exception {
    forEach(
        objects.stream().filter(object -> !object.isDeleting()).toList(), context.seed()::delete);
  }

  /** Lets all machines go without a polite drain. */
  void forceMachines() throws Exception {
    ObjectNode label = Json.object();
    label.putObject("metadata").putObject("labels").put(FORCE_DELETION, "True");
    forEach(
        list(Mcm.MACHINES.labelled(FORCE_DELETION + "!=True")),
        machine -> {
          try {
            context
                .seed()
                .writer(machine)
                .patch(Writer.Part.MAIN, Writer.Guard.IDENTITY, now -> label);
          } catch (ObjectGoneException gone) {
            // It needs no label any more.
          }
        });
  }

  <T> void forEach(List<T> items, Consumer<T> action) throws Exception {
    for (List<T> batch : Lists.partition(items, AT_ONCE)) {
      if (batch.size() == 1) {
        action.accept(batch.get(0));
      } else {
        Task.parallel(
                batch.stream().<Task>map(item -> flow -> action.accept(item)).toArray(Task[]::new))
            .run(context);
      }
    }
  }
}
