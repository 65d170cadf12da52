package dev.trowel.actuators.worker;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.Source;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One deletion: the order of its writes and waits. */
final class Teardown {
  private static final Duration RECOUNT = Duration.ofSeconds(30);
  private static final String LEFT = "failed while waiting for all machine resources to be deleted";
  private static final String HELD =
      "machine class credentials secret has not yet been acquired or released";

  private record Counted(String label, Source<AnyObject> source) {}

  private final MachineContext call;
  private final MachineObjects objects;
  private final Steps steps;
  private final Stopwatch sinceCount = Stopwatch.createUnstarted();
  private Optional<String> lastCount = Optional.empty();

  /** The kinds that have not been seen at 0. */
  private final List<Counted> remaining =
      new ArrayList<>(
          List.of(
              new Counted("machines", Mcm.MACHINES),
              new Counted("machine sets", Mcm.SETS),
              new Counted("machine deployments", Mcm.DEPLOYMENTS),
              new Counted("machine classes", Mcm.CLASSES),
              new Counted("machine class secrets", Mcm.SECRETS)));

  Teardown(MachineContext call, MachineObjects objects, Steps steps) {
    this.call = call;
    this.objects = objects;
    this.steps = steps;
  }

  void run(Planner planner) throws InterruptedException {
    if (Stream.of(Mcm.DEPLOYMENTS, Mcm.SETS, Mcm.MACHINES)
        .anyMatch(source -> !objects.list(source).isEmpty())) {
      prepareClasses(planner);
      awaitCredentials();
    }
    Steps.run("marking all machines for forceful deletion failed", objects::forceMachines);
    deleteAll(Mcm.DEPLOYMENTS);
    // The classes go last. One that the manager has not yet put its finalizer on would vanish at
    // once, and its Machines would stay for good.
    steps.await(LEFT, () -> leftovers().filter(message -> hasMachinesLeft()));
    deleteAll(Mcm.CLASSES);
    deleteAll(Mcm.SECRETS);
    steps.await(LEFT, this::leftovers);
    steps.await(
        "failed while waiting for the machine class credentials secret to be released",
        () ->
            Mcm.secretAt(call.worker(), "spec", "secretRef")
                .flatMap(this::secret)
                .filter(Teardown::isHeld)
                .map(secret -> HELD));
  }

  /**
   * The manager needs working classes to delete machines, so they are brought up to date if the
   * spec allows. If not, they stay as they are: nobody corrects the Worker of a shoot in deletion.
   */
  private void prepareClasses(Planner planner) throws InterruptedException {
    Map<String, AnyObject> deployments = objects.byName(Mcm.DEPLOYMENTS);
    Map<String, String> models = new HashMap<>(Maps.transformValues(deployments, Mcm::classOf));
    try {
      Planner.Plan plan = planner.plan(call);
      requireSecret("spec.secretRef", Planner.credentialsOf(call.worker()));
      Classes classes = Classes.list(objects);
      classes.requireZonesKept(plan, deployments);
      classes.write(plan, plan.groups(), call.worker());
      models.putAll(plan.classes());
    } catch (ExtensionException e) {
      objects
          .context()
          .warning(
              "MachineClassesNotUpdated",
              "Deleting the machines with the classes that exist: " + Failure.messageOf(e));
    }
    Steps.run("failed to deploy the machine classes", () -> Classes.supplyMissing(objects, models));
  }

  /** The manager must hold on to the credentials of the classes that Machines name. */
  private void awaitCredentials() throws InterruptedException {
    Set<String> inUse = Classes.inUse(objects);
    Set<ObjectKey> needed =
        objects.list(Mcm.CLASSES).stream()
            .filter(machineClass -> inUse.contains(machineClass.name()))
            .flatMap(machineClass -> Mcm.secretAt(machineClass, "credentialsSecretRef").stream())
            .collect(toSet());
    steps.await(
        "failed while waiting for the machine class credentials secret to be acquired",
        () ->
            needed.stream().allMatch(key -> isHeld(requireSecret("credentialsSecretRef", key)))
                ? Optional.empty()
                : Optional.of(HELD));
  }

  private void deleteAll(Source<AnyObject> source) throws InterruptedException {
    Steps.run(
        "failed to delete the " + source.kind().plural(),
        () -> objects.delete(objects.list(source)));
  }

  private boolean hasMachinesLeft() {
    return remaining.stream()
        .map(Counted::source)
        .anyMatch(List.of(Mcm.MACHINES, Mcm.SETS, Mcm.DEPLOYMENTS)::contains);
  }

  /**
   * While the watch shows deployments the wait is not over, and the other kinds are counted just
   * for the message.
   */
  private Optional<String> leftovers() throws InterruptedException {
    List<AnyObject> deployments = objects.watched(Mcm.DEPLOYMENTS);
    Failures.requireDeletable(deployments);
    if (deployments.isEmpty()
        || !hasMachinesLeft()
        || lastCount.isEmpty()
        || sinceCount.elapsed().compareTo(RECOUNT) > 0) {
      sinceCount.reset().start();
      lastCount = count();
    }
    return lastCount;
  }

  private Optional<String> count() {
    List<String> parts = new ArrayList<>();
    for (Counted kind : List.copyOf(remaining)) {
      long count =
          objects.list(kind.source()).stream()
              .filter(each -> !kind.source().equals(Mcm.SECRETS) || !each.finalizers().isEmpty())
              .count();
      parts.add(count + " " + kind.label());
      if (count == 0) {
        remaining.remove(kind);
      }
    }
    return remaining.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "waiting until the following machine resources have been deleted: "
                + String.join(", ", parts));
  }

  private Optional<AnyObject> secret(ObjectKey key) {
    return objects.context().seed().get(Mcm.SECRETS.kind(), key);
  }

  @CanIgnoreReturnValue
  private AnyObject requireSecret(String field, ObjectKey key) {
    return secret(key)
        .orElseThrow(() -> new ExtensionException("%s: Secret %s not found".formatted(field, key)));
  }

  private static boolean isHeld(AnyObject secret) {
    return secret.finalizers().contains(Mcm.FINALIZER)
        || secret.finalizers().contains(Mcm.DRIVER_FINALIZER);
  }
}
