package dev.trowel.actuators.worker;

import com.google.common.base.Stopwatch;
import dev.trowel.core.client.Source;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.resource.AnyObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One deletion: the order of its writes and waits. */
final class Teardown {
  private static final Duration RECOUNT = Duration.ofSeconds(30);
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
    // Where nothing is left to remove from the cloud, a pool that was never valid must not block
    // the deletion.
    if (Stream.of(Mcm.DEPLOYMENTS, Mcm.SETS, Mcm.MACHINES)
        .anyMatch(source -> !objects.list(source).isEmpty())) {
      refreshClasses(planner);
    }
    Steps.run("marking all machines for forceful deletion failed", objects::forceMachines);
    for (Source<AnyObject> source : List.of(Mcm.DEPLOYMENTS, Mcm.CLASSES, Mcm.SECRETS)) {
      Steps.run(
          "failed to delete the " + source.kind().plural(),
          () -> objects.delete(objects.list(source)));
    }
    steps.await("failed while waiting for all machine resources to be deleted", this::leftovers);
    steps.await(
        "failed while waiting for the machine class credentials secret to be released",
        () -> credentials().filter(Teardown::isHeld).map(secret -> HELD));
  }

  /** The manager needs working classes to delete machines, and must hold on to the credentials. */
  private void refreshClasses(Planner planner) throws InterruptedException {
    objects.writeClasses(planner.plan(call), call.worker());
    steps.await(
        "failed while waiting for the machine class credentials secret to be acquired",
        () -> {
          AnyObject secret =
              credentials()
                  .orElseThrow(
                      () ->
                          new ExtensionException(
                              "spec.secretRef: Secret %s not found"
                                  .formatted(Planner.credentialsOf(call.worker()))));
          return isHeld(secret) || objects.list(Mcm.CLASSES).isEmpty()
              ? Optional.empty()
              : Optional.of(HELD);
        });
  }

  /**
   * While the watch shows deployments the wait is not over, and the other kinds are counted just
   * for the message.
   */
  private Optional<String> leftovers() throws InterruptedException {
    List<AnyObject> deployments = objects.watched(Mcm.DEPLOYMENTS);
    Progress.requireDeletable(deployments);
    if (deployments.isEmpty()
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

  private Optional<AnyObject> credentials() {
    return call.call().seed().get(Mcm.SECRETS.kind(), Planner.credentialsOf(call.worker()));
  }

  private static boolean isHeld(AnyObject secret) {
    return secret.finalizers().contains(Mcm.FINALIZER)
        || secret.finalizers().contains(Mcm.DRIVER_FINALIZER);
  }
}
