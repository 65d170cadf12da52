package dev.trowel.actuators.worker;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.kinds.Worker;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The MachineClasses of a namespace and their Secrets, by name, as they were listed.
 *
 * <p>A driver does nothing for a Machine whose class is missing, not even delete its VM. A Machine
 * names the class that it was made from for good, also after an update in place. So a class has to
 * exist for as long as any Machine names it.
 */
record Classes(
    MachineObjects objects, Map<String, AnyObject> classes, Map<String, AnyObject> secrets) {
  static Classes list(MachineObjects objects) {
    return new Classes(objects, objects.byName(Mcm.CLASSES), objects.byName(Mcm.SECRETS));
  }

  /** Refuses a plan that would move the VMs of these deployments to another zone. */
  void requireZonesKept(Planner.Plan plan, Map<String, AnyObject> deployments) {
    Supplier<Set<String>> withVms =
        Suppliers.memoize(
            () ->
                objects.list(Mcm.MACHINES).stream()
                    .filter(Mcm::mayHaveVm)
                    .map(Mcm::deploymentOf)
                    .collect(toSet()));
    Zones.requireKept(
        plan.groups(),
        deployments.values().stream()
            .filter(deployment -> !deployment.isDeleting())
            .map(
                deployment ->
                    new Zones.Existing(
                        deployment.name(),
                        deployment.json().at("/spec/template"),
                        Optional.ofNullable(classes.get(Mcm.classOf(deployment)))
                            .map(AnyObject::json)
                            .orElseGet(Json::object)))
            .toList(),
        name -> withVms.get().contains(name));
  }

  /**
   * The class or Secret of this name, if it is being deleted and nothing holds it back. It would
   * vanish after it was written.
   */
  Optional<AnyObject> vanishing(String name, Supplier<Set<String>> inUse) {
    AnyObject machineClass = classes.get(name);
    return machineClass == null
        ? Optional.ofNullable(secrets.get(name)).filter(AnyObject::isDeleting)
        : Optional.of(machineClass).filter(it -> it.isDeleting() && !inUse.get().contains(name));
  }

  /**
   * Writes the Secrets, and then the classes that refer to them.
   *
   * @return the names of the classes that existed and have changed, or whose Secret has
   */
  Set<String> write(Planner.Plan plan, List<Group> groups, Worker worker)
      throws InterruptedException {
    Set<String> changed = ConcurrentHashMap.newKeySet();
    Steps.run(
        "failed to deploy the machine classes",
        () ->
            objects.forEach(
                groups,
                group -> {
                  String name = group.className();
                  byte[] userData = requireNonNull(plan.userData().get(group.pool().name()));
                  AnyObject secret =
                      objects.write(
                          Mcm.SECRETS,
                          name,
                          secrets.get(name),
                          json -> Group.editSecret(json, userData));
                  AnyObject machineClass =
                      objects.write(
                          Mcm.CLASSES,
                          name,
                          classes.get(name),
                          json -> group.editClass(json, plan.provider(), worker));
                  if (differs(secrets, secret) || differs(classes, machineClass)) {
                    changed.add(name);
                  }
                }));
    return changed;
  }

  /** Whether there is a class or a Secret whose name is not among the wanted ones. */
  boolean hasOthersThan(Set<String> wanted) {
    return !wanted.containsAll(classes.keySet()) || !wanted.containsAll(secrets.keySet());
  }

  /** Deletes the classes that are neither wanted nor in use, and then the Secrets that are left. */
  void deleteAllBut(Set<String> wanted) throws Exception {
    Set<String> kept = new HashSet<>(wanted);
    kept.addAll(inUse(objects));
    objects.delete(classes.values().stream().filter(it -> !kept.contains(it.name())).toList());
    Set<String> keptSecrets = new HashSet<>(kept);
    classes.values().stream()
        .filter(it -> kept.contains(it.name()))
        .forEach(it -> it.field(String.class, "secretRef", "name").ifPresent(keptSecrets::add));
    objects.delete(
        secrets.values().stream().filter(it -> !keptSecrets.contains(it.name())).toList());
  }

  /** The classes that Machines name. */
  static Set<String> inUse(MachineObjects objects) {
    return objects.list(Mcm.MACHINES).stream().map(Mcm::classOf).collect(toSet());
  }

  /**
   * Creates each missing class that a Machine or a set names, as a copy of its deployment's class.
   * The gardenlet carries no classes to another seed, and the spec yields only the newest.
   *
   * @param present the class of each deployment
   */
  static void supplyMissing(MachineObjects objects, Map<String, String> present) throws Exception {
    Map<String, AnyObject> classes = objects.byName(Mcm.CLASSES);
    Map<String, ObjectNode> copies = new HashMap<>();
    Stream.of(Mcm.SETS, Mcm.MACHINES)
        .flatMap(source -> objects.list(source).stream())
        .forEach(
            user -> {
              String name = Mcm.classOf(user);
              AnyObject model = classes.get(present.getOrDefault(Mcm.deploymentOf(user), ""));
              if (model != null && !name.isEmpty() && !classes.containsKey(name)) {
                ObjectNode copy = model.json();
                copy.withObjectProperty("metadata")
                    .retain("labels", "annotations")
                    .put("name", name);
                copies.put(name, copy);
              }
            });
    objects.createIfAbsent(Mcm.CLASSES, List.copyOf(copies.values()));
  }

  private static boolean differs(Map<String, AnyObject> listed, AnyObject written) {
    AnyObject before = listed.get(written.name());
    return before != null && !before.resourceVersion().equals(written.resourceVersion());
  }
}
