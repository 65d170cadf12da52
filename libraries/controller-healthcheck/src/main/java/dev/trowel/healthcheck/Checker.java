package dev.trowel.healthcheck;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Comparators;
import com.google.common.collect.ListMultimap;
import dev.trowel.core.client.Access;
import dev.trowel.core.client.ObjectGoneException;
import dev.trowel.core.client.Writer;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.core.internal.shared.client.ClientPool;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.error.Redactor;
import dev.trowel.core.internal.shared.shoot.CallSurroundings;
import dev.trowel.core.internal.shared.shoot.SeedCaches;
import dev.trowel.core.internal.shared.time.Durations;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.reconcile.Tasks;
import dev.trowel.core.reconcile.WorkQueue;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;

/**
 * The reconciler of a health-check controller. It runs all checks of one object, and writes the
 * conditions that have changed.
 */
final class Checker<R extends ExtensionResource<?, ?>> {
  /** What a builder has collected. Each check is paired with the type of its condition. */
  record Settings<R extends ExtensionResource<?, ?>>(
      Class<R> kind,
      String type,
      List<Map.Entry<String, HealthCheck<R>>> checks,
      Set<String> removed,
      QueueOptions queue,
      Duration period,
      Clock clock) {
    /** Leaves the reconcile enough time to report a check that hangs. */
    Duration timeForChecks() {
      return Comparators.min(period, queue.timeLimit().dividedBy(2));
    }
  }

  private final Settings<R> settings;
  private final ResourceKind<R> kind;
  private final Set<ExtensionClass> classes;
  private final Cache<R> objects;
  private final Cache<Cluster> clusters;
  private final ClientPool shoots;
  private final Tasks tasks;

  Checker(Setup setup, Settings<R> settings, Set<ExtensionClass> classes) {
    this.settings = settings;
    this.kind = ResourceKind.of(settings.kind());
    this.classes = classes;
    this.objects = SeedCaches.extensions(setup, settings.kind(), classes);
    this.clusters = SeedCaches.clusters(setup, classes);
    this.shoots = setup.clients();
    this.tasks = setup.tasks();
  }

  void start(Setup setup) {
    setup.require(Access.to(kind, "get"));
    setup.require(Access.to(kind, "patch").onStatus());
    WorkQueue queue = setup.queue(settings.queue(), this::reconcile);
    objects.listen(
        (before, after) -> {
          if (after != null
              && isChecked(after)
              && (before == null
                  || before.generation() != after.generation()
                  || !isChecked(before))) {
            // Otherwise each object would fetch its Cluster while the list brings it anyway.
            clusters.whenFilled(() -> queue.add(after.key()));
          }
        });
    clusters.listen(
        (before, after) ->
            objects.inNamespace(requireNonNullElse(after, before).name()).stream()
                .filter(object -> isChecked(object) && belongsToShoot(object))
                .forEach(object -> queue.add(object.key())));
  }

  private Outcome reconcile(Pass pass) throws Exception {
    Optional<R> found = objects.get(pass.key()).filter(this::isChecked);
    try {
      return found.isEmpty() ? Outcome.done() : check(found.get(), pass);
    } catch (ObjectGoneException e) {
      return Outcome.done();
    }
  }

  private Outcome check(R resource, Pass pass) throws Exception {
    Writer<R> writer = pass.client().writer(resource, objects::remember);
    Optional<Cluster> cluster;
    boolean hibernated;
    try {
      cluster = belongsToShoot(resource) ? Optional.of(clusterOf(resource)) : Optional.empty();
      hibernated = cluster.filter(Cluster::isHibernationEnabled).isPresent();
    } catch (ExtensionException e) {
      write(writer, (type, old) -> Conditions.notRun(type, Failure.messageOf(e)));
      return Outcome.after(settings.period());
    }
    if (hibernated) {
      write(writer, (type, old) -> Conditions.hibernated(type));
      return Outcome.done();
    }
    ListMultimap<String, Health> findings;
    try (var surroundings = new CallSurroundings(pass, shoots, resource, cluster)) {
      findings = pass.interruptibly(() -> runChecks(resource, surroundings));
    }
    write(
        writer,
        (type, old) -> Conditions.of(type, findings.get(type), old, settings.clock().instant()));
    return Outcome.after(settings.period());
  }

  private Cluster clusterOf(R resource) {
    ObjectKey key = ObjectKey.clusterScoped(resource.namespace());
    return clusters
        .get(key)
        .orElseThrow(() -> new ExtensionException("Cluster " + key + " does not exist"));
  }

  private ListMultimap<String, Health> runChecks(R resource, CallSurroundings surroundings)
      throws InterruptedException {
    long deadline = System.nanoTime() + settings.timeForChecks().toNanos();
    ListMultimap<String, Future<Health>> running = ArrayListMultimap.create();
    try {
      for (var check : settings.checks()) {
        running.put(
            check.getKey(), tasks.submit(() -> check.getValue().check(resource, surroundings)));
      }
      ListMultimap<String, Health> findings = ArrayListMultimap.create();
      for (var check : running.entries()) {
        findings.put(check.getKey(), resultOf(check.getValue(), deadline, surroundings.redactor()));
      }
      return findings;
    } finally {
      running.values().forEach(check -> check.cancel(true));
    }
  }

  private Health resultOf(Future<Health> check, long deadline, Redactor redactor)
      throws InterruptedException {
    try {
      Health found = check.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      return found == null
          ? Health.unchecked("the check returned null")
          : new Health(found.state, redactor.clean(found.detail), found.codes, found.threshold);
    } catch (ExecutionException e) {
      return Health.unchecked(redactor.read(e, KnownCodes.none()).message());
    } catch (TimeoutException e) {
      return Health.unchecked("no result within " + Durations.format(settings.timeForChecks()));
    }
  }

  private void write(Writer<R> writer, BiFunction<String, Optional<Condition>, Condition> judge) {
    writer.editStatusJson(
        Writer.Guard.VERSION,
        status -> {
          R now = writer.current();
          if (!isChecked(now)) {
            return;
          }
          status
              .withArrayProperty("conditions")
              .removeIf(stored -> settings.removed().contains(stored.path("type").asText()));
          for (String type :
              settings.checks().stream().map(Map.Entry::getKey).distinct().toList()) {
            Optional<Condition> old =
                now.conditions().stream().filter(each -> each.type().equals(type)).findFirst();
            judge.apply(type, old).storeIn(status, settings.clock().instant());
          }
        });
  }

  private boolean isChecked(R object) {
    return object.type().equals(settings.type())
        && classes.contains(object.extensionClass())
        && !object.isDeleting()
        && !Annotations.operation(object).equals(Optional.of(Annotations.OPERATION_MIGRATE))
        && object
            .lastOperation()
            .filter(last -> last.type().equals(OperationType.MIGRATE))
            .isEmpty();
  }

  private boolean belongsToShoot(R object) {
    return kind.namespaced() && object.extensionClass().equals(ExtensionClass.SHOOT);
  }
}
