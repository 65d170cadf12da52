package dev.trowel.testkit;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.testkit.internal.faults.Inventory;
import dev.trowel.testkit.internal.faults.SweepSeed;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Tests that a controller survives a fault at any of its requests. It runs a story undisturbed and
 * records the requests. Then it runs the story again for each fault at each request. Every run must
 * keep the invariants and reach the same end state.
 *
 * <p>By default it tries a sample of the fault points. The sample follows the Git commit that is
 * checked out, so a commit always gets the same one, and later commits try other faults. The system
 * property {@code trowel.faults} is the size of the sample, or {@code all}. The sweep prints its
 * seed, and {@code trowel.faults.seed} repeats the sample of a given seed.
 */
public final class FaultSweep {
  private static final int SAMPLE = 3;

  /** Each may take as long as the gardenlet waits. */
  private static final int MOST_VIOLATIONS = 5;

  /** What can happen at any request. */
  private static final List<Fault> AT_READS =
      List.of(
          Fault.STOP_BEFORE,
          Fault.STOP_INTO_OLD_VIEW,
          Fault.LOSE_RESPONSE,
          Fault.TOO_MANY_REQUESTS,
          Fault.SERVER_ERROR,
          Fault.DELAY_WATCHES,
          Fault.FREEZE_WATCHES,
          Fault.CUT_WATCHES,
          Fault.EXPIRE_WATCHES);

  /** What cannot happen at a read, or has the effect of one of {@link #AT_READS} there. */
  private static final List<Fault> ONLY_AT_WRITES =
      List.of(Fault.STOP_AFTER, Fault.LOSE_REQUEST, Fault.CONFLICT);

  /** A scenario for a controller, which starts from an empty shoot and cleans up after itself. */
  @FunctionalInterface
  public interface Story {
    /**
     * Runs the scenario and returns its end state, without what differs between runs, such as names
     * and times.
     */
    Object tell(FaultRun run) throws Exception;
  }

  /** A fault at the nth request, from one. Without a fault, another writer gets in first. */
  record Point(int request, Optional<Fault> fault) {
    /** The API servers restart under the running controller, before the story's first request. */
    static final Point RESTART = new Point(0, Optional.empty());

    String describe(List<ApiRequest> requests) {
      return equals(RESTART)
          ? "after a restart of the API server"
          : "with %s at request %d of %d, undisturbed %s"
              .formatted(
                  fault.map(Fault::name).orElse("a foreign write"),
                  request,
                  requests.size(),
                  requests.get(request - 1));
    }
  }

  private final String name;
  private final Story story;
  private final Predicate<ApiRequest> alwaysStopped;

  private FaultSweep(String name, Story story, Predicate<ApiRequest> alwaysStopped) {
    this.name = name;
    this.story = story;
    this.alwaysStopped = alwaysStopped;
  }

  /** Returns a sweep of this story. */
  public static FaultSweep of(String name, Story story) {
    return new FaultSweep(name, story, request -> false);
  }

  /** Returns whether all fault points are asked for, and not a sample. */
  public static boolean isFull() {
    return "all".equals(System.getProperty("trowel.faults"));
  }

  /** Returns a copy whose sample also has a stop before and a stop after each matching request. */
  public FaultSweep alwaysStoppingAround(Predicate<ApiRequest> which) {
    return new FaultSweep(name, story, which);
  }

  /**
   * Sweeps, and prints how many fault points it has tried, and the seed of the sample.
   *
   * @throws AssertionError naming the fault and the request of each violation, up to five
   */
  public void run() {
    FaultRun undisturbed = new FaultRun(null);
    Object expected = tell(undisturbed, "with no fault");
    List<ApiRequest> requests = undisturbed.counted();
    checkState(!requests.isEmpty(), "the story %s sends no request after arm()", name);
    List<Point> all = points(requests);
    List<Point> allWithRestart = Stream.concat(all.stream(), Stream.of(Point.RESTART)).toList();
    long seed = SweepSeed.current();
    // The restart is too slow for a sample.
    List<Point> chosen = isFull() ? allWithRestart : sample(all, requests, seed);
    String choice = isFull() ? "-Dtrowel.faults=all" : "-Dtrowel.faults.seed=" + seed;
    int struck = 0;
    List<AssertionError> violations = new ArrayList<>();
    for (Point point : chosen) {
      FaultRun run = new FaultRun(point);
      try {
        requireSameEnd(run, point.describe(requests), expected);
      } catch (AssertionError e) {
        violations.add(e);
      }
      struck += run.counted().size() >= point.request() ? 1 : 0;
      if (violations.size() == MOST_VIOLATIONS) {
        break;
      }
    }
    if (!violations.isEmpty()) {
      throw new AssertionError(
          violations.stream().map(Throwable::getMessage).collect(joining("\n\n"))
              + "\n\nTo repeat this sweep, use "
              + choice,
          violations.get(0).getCause());
    }
    System.out.printf(
        "Fault sweep of %s: %d requests, %d of %d fault points struck, no violation (%s)%n",
        name, requests.size(), struck, allWithRestart.size(), choice);
  }

  private void requireSameEnd(FaultRun run, String where, Object expected) {
    Object end = tell(run, where);
    if (!end.equals(expected)) {
      throw new AssertionError(
          "%s, %s\nends in    %s\ninstead of %s%s"
              .formatted(name, where, end, expected, Inventory.explain(end, expected)));
    }
  }

  private Object tell(FaultRun run, String where) {
    try {
      return run.tell(story);
    } catch (Exception | AssertionError e) {
      throw new AssertionError("%s, %s\n%s".formatted(name, where, Failure.messageOf(e)), e);
    }
  }

  private static List<Point> points(List<ApiRequest> requests) {
    List<Point> points = new ArrayList<>();
    for (int n = 1; n <= requests.size(); n++) {
      boolean write = requests.get(n - 1).isWrite();
      for (Fault fault : Iterables.concat(AT_READS, write ? ONLY_AT_WRITES : List.of())) {
        points.add(new Point(n, Optional.of(fault)));
      }
      points.add(new Point(n, Optional.empty()));
    }
    return points;
  }

  private List<Point> sample(List<Point> all, List<ApiRequest> requests, long seed) {
    List<Point> shuffled = new ArrayList<>(all);
    Collections.shuffle(shuffled, new Random(seed + name.hashCode()));
    Set<Fault> stops = Set.of(Fault.STOP_BEFORE, Fault.STOP_AFTER);
    return Stream.concat(
            all.stream()
                .filter(point -> point.fault().filter(stops::contains).isPresent())
                .filter(point -> alwaysStopped.test(requests.get(point.request() - 1))),
            shuffled.stream().limit(Integer.getInteger("trowel.faults", SAMPLE)))
        .distinct()
        .toList();
  }
}
