package dev.trowel.actuators.worker;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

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
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.kinds.Worker;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads and writes the objects of machine-controller-manager in one namespace. */
record MachineObjects(Context context, String namespace) {
  private static final int AT_ONCE = 50;
  private static final String FORCE_DELETION = "force-deletion";
  private static final ResourceKind<AnyObject> DEPLOYMENT = ResourceKind.untyped(Deployment.class);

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

  /**
   * Writes the Secrets, and then the classes that refer to them.
   *
   * @return the classes and then the Secrets that are not wanted, with just enough to delete them
   */
  List<AnyObject> writeClasses(Planner.Plan plan, Worker worker) throws InterruptedException {
    List<AnyObject> unwanted = new ArrayList<>();
    Steps.run(
        "failed to deploy the machine classes",
        () -> {
          Map<String, AnyObject> secrets = byName(Mcm.SECRETS);
          Map<String, AnyObject> classes = byName(Mcm.CLASSES);
          forEach(
              plan.groups(),
              group -> {
                String name = group.className();
                byte[] userData = requireNonNull(plan.userData().get(group.pool().name()));
                write(
                    Mcm.SECRETS, name, secrets.get(name), json -> Group.editSecret(json, userData));
                write(
                    Mcm.CLASSES,
                    name,
                    classes.get(name),
                    json -> group.editClass(json, plan.provider(), worker));
              });
          Set<String> wanted = plan.groups().stream().map(Group::className).collect(toSet());
          unwanted.addAll(others(Mcm.CLASSES, classes, wanted));
          unwanted.addAll(others(Mcm.SECRETS, secrets, wanted));
        });
    return unwanted;
  }

  /** Those that are not wanted, cut down to their identity, as they are held during a long wait. */
  static List<AnyObject> others(
      Source<AnyObject> source, Map<String, AnyObject> present, Set<String> wanted) {
    return present.values().stream()
        .filter(object -> !wanted.contains(object.name()))
        .map(
            object -> {
              ObjectNode identity = Json.object();
              identity.set(
                  "metadata",
                  object
                      .json()
                      .withObjectProperty("metadata")
                      .retain("namespace", "name", "uid", "deletionTimestamp"));
              return source.kind().read(identity);
            })
        .toList();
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
            if (!ApiFailure.CONFLICT.is(e)) {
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

  /** The wanted replicas of machine-controller-manager; empty if it does not exist. */
  Optional<Integer> managerReplicas() {
    return context
        .seed()
        .get(DEPLOYMENT, new ObjectKey(namespace, Mcm.NAME))
        .map(manager -> manager.field(Integer.class, "spec", "replicas").orElse(1));
  }

  void scaleManager(int replicas) throws InterruptedException {
    Steps.run(
        "failed to scale " + Mcm.NAME,
        () -> {
          if (managerReplicas().orElse(replicas) != replicas) {
            context
                .seed()
                .send(
                    "PATCH",
                    DEPLOYMENT.path(new ObjectKey(namespace, Mcm.NAME)) + "/scale",
                    "application/merge-patch+json",
                    Json.text(Map.of("spec", Map.of("replicas", replicas))));
          }
        });
  }

  void restartManager() throws Exception {
    delete(list(Source.all(Pod.class).labelled("role=" + Mcm.NAME).untyped()));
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
