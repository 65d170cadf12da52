package dev.trowel.actuators.worker;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import dev.trowel.core.client.Source;
import dev.trowel.core.resource.AnyObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The waits of a reconcile: what each reads, and from where. {@link Progress} judges it. */
record RolloutWaits(MachineObjects objects, Steps steps) {
  private static final String NOT_READY =
      "failed while waiting for all machine deployments to be ready";

  /** How long a driver gets to try a failed machine again, after its class has changed. */
  private static final Duration RETRY_TIME = Duration.ofSeconds(30);

  /** What is kept of a deployment that was written. */
  record Written(String className, String uid, long generation) {
    boolean isSeenIn(@Nullable AnyObject copy) {
      return copy != null && copy.uid().equals(uid) && copy.generation() >= generation;
    }
  }

  /**
   * Waits until the wanted deployments are ready, and returns all as they were at the last look.
   *
   * @param failedBefore the machines that had failed before this reconcile changed their class
   */
  List<AnyObject> awaitMachines(
      Map<String, Written> wanted, boolean hibernating, Set<String> failedBefore)
      throws InterruptedException {
    Stopwatch waited = Stopwatch.createStarted();
    Map<String, String> classes = Map.copyOf(Maps.transformValues(wanted, Written::className));
    List<AnyObject> seen = new ArrayList<>();
    steps.await(
        NOT_READY,
        () -> {
          seen.clear();
          seen.addAll(objects.watched(Mcm.DEPLOYMENTS));
          seen.sort(Comparator.comparing(AnyObject::name));
          List<AnyObject> sets = objects.watched(Mcm.SETS);
          Set<String> retried =
              waited.elapsed().compareTo(RETRY_TIME) < 0 ? failedBefore : Set.of();
          return unseen(wanted, seen)
              .or(
                  () ->
                      Progress.reasonNotReady(
                          classes,
                          hibernating,
                          retried,
                          seen,
                          sets,
                          () -> objects.list(Mcm.MACHINES)));
        });
    return seen;
  }

  /** Waits until no machine is left or wanted. A deployment's status may count too few. */
  void awaitNoMachines() throws InterruptedException {
    steps.await(
        NOT_READY,
        () ->
            Progress.stillAwake(
                Math.max(
                    objects.list(Mcm.SETS).stream().mapToInt(Mcm::replicas).sum(),
                    objects.list(Mcm.MACHINES).size())));
  }

  void awaitGone(String failure, List<AnyObject> leaving) throws InterruptedException {
    Set<String> uids = leaving.stream().map(AnyObject::uid).collect(toSet());
    List<Source<AnyObject>> kinds =
        Stream.of(Mcm.DEPLOYMENTS, Mcm.CLASSES, Mcm.SECRETS)
            .filter(
                source ->
                    leaving.stream().anyMatch(it -> it.getKind().equals(source.kind().kind())))
            .toList();
    Function<List<AnyObject>, Optional<String>> remaining =
        all -> {
          List<AnyObject> left = all.stream().filter(each -> uids.contains(each.uid())).toList();
          Failures.requireDeletable(left);
          return left.stream().findFirst().map(each -> each + " still exists");
        };
    // A watch that lags may not have seen them at all, so the server has the last word.
    steps.await(
        failure,
        () ->
            remaining
                .apply(objects.watched(Mcm.DEPLOYMENTS))
                .or(
                    () ->
                        remaining.apply(
                            kinds.stream().flatMap(kind -> objects.list(kind).stream()).toList())));
  }

  private static Optional<String> unseen(Map<String, Written> wanted, List<AnyObject> copies) {
    Map<String, AnyObject> byName = Maps.uniqueIndex(copies, AnyObject::name);
    return wanted.entrySet().stream()
        .filter(each -> !each.getValue().isSeenIn(byName.get(each.getKey())))
        .findFirst()
        .map(
            each ->
                "waiting to see the machine deployment %s as it was written"
                    .formatted(each.getKey()));
  }
}
