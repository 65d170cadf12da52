package dev.trowel.storageclass;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.trowel.storageclass.plan.MigrationReport.notRun;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.options.Copyable;
import dev.trowel.core.internal.shared.selector.LabelSelectors;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.shoot.ShootClients;
import dev.trowel.storageclass.plan.MigrationReport;
import dev.trowel.storageclass.plan.MigrationReport.Status;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The shoots of a Gardener seed that a migration is for, and how it goes through them. Immutable.
 */
@CheckReturnValue
public final class SeedShoots extends Copyable<SeedShoots> {
  private static final Set<OperationType> BUILDING =
      Set.of(OperationType.CREATE, OperationType.MIGRATE, OperationType.RESTORE);

  private Predicate<Cluster> filter = cluster -> true;
  private int parallelism = 5;
  private boolean keepGoing;
  private boolean external;

  private SeedShoots() {}

  /** Every shoot, five at a time. */
  public static SeedShoots all() {
    return new SeedShoots();
  }

  /** Only those of a provider type. */
  public SeedShoots ofProvider(String type) {
    return where(
        cluster -> cluster.shoot().flatMap(Shoot::providerType).filter(type::equals).isPresent());
  }

  /** Only those with one of these names: the Shoot's own, or its namespace in the seed. */
  public SeedShoots named(Collection<String> names) {
    Set<String> wanted = Set.copyOf(names);
    return where(
        cluster ->
            wanted.contains(cluster.name())
                || cluster.shoot().filter(shoot -> wanted.contains(shoot.name())).isPresent());
  }

  /** Only those whose Shoot and Cluster, taken together, have labels that match a selector. */
  public SeedShoots labelled(String selector) {
    Predicate<Map<String, String>> matches = LabelSelectors.parse(selector);
    return where(
        cluster -> {
          Map<String, String> labels = new HashMap<>(cluster.labels());
          cluster.shoot().ifPresent(shoot -> labels.putAll(shoot.labels()));
          return matches.test(labels);
        });
  }

  /** How many shoots are worked on at once. */
  public SeedShoots atOnce(int count) {
    checkArgument(count > 0, "the number of shoots at once must be positive, but is %s", count);
    return copyWith(copy -> copy.parallelism = count);
  }

  /** Goes on replacing in further shoots although a class may be absent in one. */
  public SeedShoots keepGoingAfterIncomplete() {
    return copyWith(copy -> copy.keepGoing = true);
  }

  /** Reaches the shoots by their outside addresses; see {@link ShootClients#external()}. */
  public SeedShoots external() {
    return copyWith(copy -> copy.external = true);
  }

  private SeedShoots where(Predicate<Cluster> further) {
    return copyWith(copy -> copy.filter = filter.and(further));
  }

  int parallelism() {
    return parallelism;
  }

  /** A Cluster that cannot be read is included, so that it gets reported. */
  boolean includes(Cluster cluster) {
    try {
      return filter.test(cluster);
    } catch (ExtensionException malformed) {
      return true;
    }
  }

  /** Why no replacement may start in a shoot, given those in which a class may be absent. */
  Optional<String> veto(String shoot, Set<String> incomplete) {
    return incomplete.stream()
        .filter(other -> !keepGoing && !other.equals(shoot))
        .findFirst()
        .map(other -> "a class may be absent in " + other);
  }

  /** Runs on a shoot, unless its Cluster says that this is not the time. */
  MigrationReport visit(
      ApiClient seed, Cluster cluster, Function<TargetCluster, MigrationReport> run) {
    ShootClients clients =
        external ? ShootClients.using(seed).external() : ShootClients.using(seed);
    try {
      return whyNot(cluster)
          .orElseGet(
              () -> run.apply(TargetCluster.connectedBy(() -> clients.open(cluster.name()))));
    } catch (ExtensionException malformed) {
      return notRun(Status.ERROR, Failure.messageOf(malformed));
    }
  }

  private static Optional<MigrationReport> whyNot(Cluster cluster) {
    Optional<Shoot> shoot = cluster.shoot();
    if (cluster.isDeleting() || shoot.filter(Shoot::isDeleting).isPresent()) {
      return Optional.of(notRun(Status.SKIPPED, "it is being deleted"));
    }
    if (shoot.map(Shoot::workers).orElse(List.of()).isEmpty()) {
      return Optional.of(notRun(Status.SKIPPED, "it has no workers"));
    }
    if (cluster.isHibernationEnabled() || cluster.isHibernatingOrWakingUp()) {
      return Optional.of(notRun(Status.TRY_LATER, "it is hibernated"));
    }
    return shoot
        .flatMap(Shoot::lastOperation)
        .filter(last -> cluster.isFailed() || (BUILDING.contains(last.type()) && !last.succeeded()))
        .map(
            last ->
                notRun(
                    Status.TRY_LATER, "its last operation is " + last.type() + "/" + last.state()));
  }
}
