package dev.trowel.healthcheck;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.core.internal.client.Access;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.ObjectGoneException;
import dev.trowel.core.internal.client.ResourceKind;
import dev.trowel.core.internal.client.Writer;
import dev.trowel.core.internal.cluster.Clusters;
import dev.trowel.core.internal.failure.Excerpts;
import dev.trowel.core.internal.failure.Failure;
import dev.trowel.core.internal.failure.Redactor;
import dev.trowel.core.internal.json.Json;
import dev.trowel.core.internal.lifecycle.ExtensionOverrides;
import dev.trowel.core.internal.lifecycle.Lifecycle;
import dev.trowel.core.internal.lifecycle.PassSurroundings;
import dev.trowel.core.internal.runtime.Backoff;
import dev.trowel.core.internal.runtime.Cache;
import dev.trowel.core.internal.runtime.Cancellation;
import dev.trowel.core.internal.runtime.Loop;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.internal.runtime.Outcome;
import dev.trowel.core.internal.runtime.Reconciler;
import dev.trowel.core.internal.status.Report;
import dev.trowel.core.internal.status.StatusPatches;
import dev.trowel.core.internal.time.GoDurations;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.ObjectKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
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
 * The reconciler: it runs all checks of one object, and writes the conditions that have changed.
 */
final class Checker<R extends ExtensionResource<?, ?>> implements Reconciler {
  private final Manager manager;
  private final HealthCheckController.Built<R> settings;
  private final ResourceKind<R> kind;
  private final Set<ExtensionClass> classes;
  private final Cache<R> objects;
  private final Cache<Cluster> clusters;

  Checker(Manager manager, HealthCheckController.Built<R> settings) {
    this.manager = manager;
    this.settings = settings;
    this.kind = ResourceKind.of(settings.kind());
    this.classes =
        manager
            .setting(ExtensionOverrides.class)
            .map(flags -> flags.classesOr(settings.classes()))
            .orElse(settings.classes());
    this.objects = Lifecycle.cache(manager, settings.kind(), classes);
    this.clusters =
        classes.contains(ExtensionClass.GARDEN)
            ? Clusters.cacheIfServed(manager)
            : Clusters.cache(manager);
  }

  void install() {
    manager.require(Access.to(kind, "get"));
    manager.require(Access.to(kind, "patch").onStatus());
    Duration period = settings.period();
    Backoff backoff = new Backoff(Collections.min(List.of(period, Duration.ofMillis(100))), period);
    Loop loop =
        manager.loop(
            new Loop.Settings(settings.name(), settings.workers(), period.multipliedBy(2), backoff),
            this);
    objects.listen(
        (before, after) -> {
          if (after != null
              && isChecked(after)
              && (before == null
                  || before.generation() != after.generation()
                  || !isChecked(before))) {
            // Otherwise each object would fetch its Cluster while the list brings it anyway.
            clusters.whenFilled(() -> loop.add(after.key()));
          }
        });
    clusters.listen(
        (before, after) ->
            objects.inNamespace(requireNonNullElse(after, before).name()).stream()
                .filter(object -> isChecked(object) && belongsToShoot(object))
                .forEach(object -> loop.add(object.key())));
  }

  @Override
  public Outcome reconcile(ObjectKey key, Cancellation cancellation) throws Exception {
    Optional<R> found = objects.get(key).filter(this::isChecked);
    if (found.isEmpty()) {
      return new Outcome.Done();
    }
    Writer<R> writer = new Writer<>(manager.api(), kind, found.get(), objects::remember);
    try {
      return check(writer, cancellation);
    } catch (ObjectGoneException e) {
      return new Outcome.Done();
    }
  }

  private Outcome check(Writer<R> writer, Cancellation cancellation) throws Exception {
    R resource = writer.current();
    Optional<Cluster> cluster;
    boolean hibernated;
    try {
      cluster =
          belongsToShoot(resource)
              ? Optional.of(Clusters.require(clusters, resource.namespace()))
              : Optional.empty();
      hibernated = cluster.filter(Cluster::isHibernationEnabled).isPresent();
    } catch (ExtensionException e) {
      write(writer, (type, old) -> Conditions.notRun(type, Failure.messageOf(e)));
      return new Outcome.After(settings.period());
    }
    if (hibernated) {
      write(writer, (type, old) -> Conditions.hibernated(type));
      return new Outcome.Done();
    }
    Map<String, List<Health>> findings;
    try (PassSurroundings surroundings =
        new PassSurroundings(manager, () -> resource, () -> cluster)) {
      findings = cancellation.interruptibly(() -> runChecks(resource, surroundings));
    }
    write(
        writer,
        (type, old) ->
            Conditions.of(
                type, findings.getOrDefault(type, List.of()), old, settings.clock().instant()));
    return new Outcome.After(settings.period());
  }

  private Map<String, List<Health>> runChecks(R resource, PassSurroundings surroundings)
      throws InterruptedException {
    long deadline = System.nanoTime() + settings.period().toNanos();
    List<Future<Health>> running =
        settings.checks().stream()
            .map(
                check ->
                    manager
                        .tasks()
                        .submit(
                            () ->
                                requireNonNull(
                                    check.getValue().check(resource, surroundings),
                                    "the check returned null")))
            .toList();
    try {
      Map<String, List<Health>> findings = new HashMap<>();
      for (int i = 0; i < running.size(); i++) {
        Health found = resultOf(running.get(i), deadline, surroundings.redactor());
        findings
            .computeIfAbsent(settings.checks().get(i).getKey(), type -> new ArrayList<>())
            .add(
                new Health(
                    found.state,
                    Excerpts.of(
                        surroundings.redactor().clean(found.detail), Report.MAX_DESCRIPTION),
                    found.codes,
                    found.threshold));
      }
      return findings;
    } finally {
      running.forEach(check -> check.cancel(true));
    }
  }

  private Health resultOf(Future<Health> check, long deadline, Redactor redactor)
      throws InterruptedException {
    try {
      return check.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      return Health.unchecked(Failure.of(e, KnownCodes.none(), redactor::clean).message());
    } catch (TimeoutException e) {
      return Health.unchecked("no result within " + GoDurations.format(settings.period()));
    }
  }

  private void write(Writer<R> writer, BiFunction<String, Optional<Condition>, Condition> judge) {
    writer.patch(
        Api.Part.STATUS,
        Writer.Guard.VERSION,
        now ->
            !isChecked(now)
                ? Json.object()
                : StatusPatches.editing(
                    now,
                    status -> {
                      status
                          .withArrayProperty("conditions")
                          .removeIf(
                              stored -> settings.removed().contains(stored.path("type").asText()));
                      settings.checks().stream()
                          .map(Map.Entry::getKey)
                          .distinct()
                          .map(
                              type ->
                                  judge.apply(
                                      type,
                                      now.conditions().stream()
                                          .filter(old -> old.type().equals(type))
                                          .findFirst()))
                          .forEach(
                              condition ->
                                  StatusPatches.setCondition(
                                      status, condition, settings.clock().instant()));
                    }));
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
