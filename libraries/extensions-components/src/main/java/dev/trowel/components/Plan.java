package dev.trowel.components;

import static java.util.stream.Collectors.toSet;

import dev.trowel.components.internal.Owner;
import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.components.managed.ManagedResource;
import dev.trowel.core.resource.AnyObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Decides which ManagedResources to write and which to remove. It does no I/O.
 *
 * <p>The resource manager deletes an object that leaves a ManagedResource, even if another one has
 * it by then. So each ManagedResource releases the objects that have moved to another.
 *
 * @param wanted what to write, in its order
 * @param leftovers what exists and is no longer declared
 * @param releases whether a wanted ManagedResource releases an object
 */
record Plan(List<Rendered> wanted, List<Leftover> leftovers, boolean releases) {
  /**
   * A ManagedResource to remove.
   *
   * @param emptied all that it should hold before its deletion: the objects that it must release
   */
  record Leftover(ManagedResource stored, ManagedObjects emptied) {
    static Leftover of(ManagedResource stored, List<AnyObject> staying) {
      ManagedObjects form = ManagedObjects.named(stored.name());
      return new Leftover(
          stored, stored.resourceClass().map(form::withClass).orElse(form).withReleased(staying));
    }

    /** Whether the resource manager must release objects before it is deleted. */
    boolean releases() {
      return !stored.isDeleting() && !stored.keepsObjects() && !emptied.objects().isEmpty();
    }
  }

  /** An object in a cluster, in whichever version of its API group. */
  private record Id(
      String resourceClass, String group, String kind, String namespace, String name) {
    static Id of(String resourceClass, AnyObject object, String namespace) {
      String version = object.getApiVersion();
      String group = version.substring(0, version.indexOf('/') + 1);
      return new Id(resourceClass, group, object.getKind(), namespace, object.name());
    }
  }

  /**
   * Compares what is declared with what exists.
   *
   * @param existing the declaration's ManagedResources, with any name
   */
  static Plan of(List<Rendered> rendered, List<ManagedResource> existing) {
    Map<String, ManagedResource> unmatched = new TreeMap<>();
    existing.forEach(each -> unmatched.put(each.name(), each));
    Set<Id> declared =
        rendered.stream().flatMap(each -> idsIn(each.objects()).stream()).collect(toSet());

    List<Rendered> wanted = new ArrayList<>();
    boolean releases = false;
    for (Rendered each : rendered) {
      if (each.component().first && each.objects().objects().isEmpty()) {
        continue;
      }
      Set<Id> own = idsIn(each.objects());
      List<AnyObject> moved =
          Stream.ofNullable(unmatched.remove(each.objects().name()))
              .flatMap(
                  stored ->
                      stored.appliedObjects().stream()
                          .filter(it -> isIn(declared, stored, it) && !isIn(own, stored, it)))
              .toList();
      releases |= !moved.isEmpty();
      wanted.add(each.withObjects(each.objects().withReleased(moved)));
    }
    List<Leftover> leftovers =
        unmatched.values().stream()
            .map(stored -> Leftover.of(stored, staying(stored, declared)))
            .toList();
    return new Plan(wanted, leftovers, releases);
  }

  /** The wanted ManagedResources that are in force before anything else is written, or the rest. */
  List<Rendered> wave(boolean first) {
    return wanted.stream()
        .filter(each -> each.component().first == first && !each.provisional())
        .toList();
  }

  /**
   * Deleting a CustomResourceDefinition deletes the users' objects of its kind. An author who drops
   * one decides that; one who takes over from a predecessor has not.
   */
  private static List<AnyObject> staying(ManagedResource stored, Set<Id> declared) {
    boolean inherited = !Owner.isOwned(stored.labels());
    return stored.appliedObjects().stream()
        .filter(
            object ->
                isIn(declared, stored, object)
                    || (inherited && object.getKind().equals("CustomResourceDefinition")))
        .toList();
  }

  private static boolean isIn(Set<Id> ids, ManagedResource holder, AnyObject applied) {
    return ids.contains(Id.of(holder.resourceClass().orElse(""), applied, applied.namespace()));
  }

  /** Only the cluster knows whether a kind has a namespace, so each object counts in both forms. */
  private static Set<Id> idsIn(ManagedObjects objects) {
    return objects.objects().stream()
        .flatMap(
            object ->
                Stream.of("", object.namespace().isEmpty() ? "default" : object.namespace())
                    .map(namespace -> Id.of(objects.resourceClass(), object, namespace)))
        .collect(toSet());
  }
}
