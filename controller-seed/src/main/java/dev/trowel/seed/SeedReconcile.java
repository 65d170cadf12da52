package dev.trowel.seed;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Events;
import dev.trowel.core.client.ObjectGoneException;
import dev.trowel.core.client.Source;
import dev.trowel.core.client.Writer;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.core.internal.shared.error.Redactor;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.internal.shared.progress.ProgressThrottle;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ConditionStatus;
import dev.trowel.core.model.Seed;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.version.Versions;
import dev.trowel.seed.bootstrap.BootstrapContext;
import dev.trowel.seed.bootstrap.GardenSecrets;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One reconcile of one Seed, after it is known that no gardenlet serves it. */
final class SeedReconcile {
  private static final Logger LOG = LoggerFactory.getLogger(SeedReconcile.class);

  /** A step has failed, and says what {@code Bootstrapped} becomes; null keeps it. */
  private static final class StepFailed extends Exception {
    final transient @Nullable Condition condition;

    StepFailed(String text, Throwable cause, @Nullable Condition condition) {
      super(text, cause);
      this.condition = condition;
    }
  }

  private interface Action {
    void run() throws Exception;
  }

  /**
   * The seed's client, or what went wrong in getting it. That is reported only where the client is
   * needed.
   */
  interface SeedCluster {
    SeedClients.Use get() throws Exception;
  }

  private final Setup setup;
  private final SeedSettings settings;
  private final Writer<Seed> writer;
  private final Seed seed;
  private final SeedCluster cluster;
  private final SeedStatus status;
  private final Events events;
  private final Pass pass;
  private final ApiClient garden;
  private final Redactor redactor = new Redactor();

  SeedReconcile(
      Setup setup,
      SeedSettings settings,
      Writer<Seed> writer,
      SeedCluster cluster,
      SeedStatus status,
      Events events,
      Pass pass) {
    this.setup = setup;
    this.settings = settings;
    this.writer = writer;
    this.seed = writer.current();
    this.cluster = cluster;
    this.status = status;
    this.events = events;
    this.pass = pass;
    this.garden = pass.client();
  }

  /** {@link Outcome#done} means that the Seed is released. */
  Outcome perform() {
    status.start();
    try {
      return seed.isDeleting() ? delete() : reconcile();
    } catch (StepFailed failed) {
      Throwable safe = redactor.clean(failed);
      if (!pass.isStopping()) {
        try {
          status.fail(requireNonNull(failed.getMessage()), failed.condition);
        } catch (RuntimeException second) {
          safe.addSuppressed(second);
        }
      }
      return Outcome.failed(safe);
    }
  }

  private Outcome reconcile() throws StepFailed {
    String namespace = "seed-" + seed.name();
    check(
        "failed to get seed namespace in garden cluster: %s",
        () ->
            checkState(
                garden.exists(Kinds.NAMESPACES, ObjectKey.clusterScoped(namespace)),
                "the namespace %s does not exist",
                namespace));
    check("Failed to create a Seed object (%s).", this::prepare);
    check("failed to get seed client: %s", cluster::get);
    keep("could not add finalizer to Seed: %s", () -> writer.addFinalizer(GardenKinds.FINALIZER));
    keep(() -> new SecretGuard(garden).protect(writer));
    require("K8SVersionTooOld", "%s", () -> requireFloor(cluster.get().version()));
    AtomicReference<GardenSecrets> secrets = new AtomicReference<>();
    require("GardenSecretsError", "%s", () -> secrets.set(readSecrets(namespace)));
    LOG.info("Bootstrapping the cluster of {}", seed);
    require(
        "BootstrappingFailed",
        "%s",
        () -> {
          recordIdentity(ApiClient.of(cluster.get().client()));
          call(
              context -> settings.bootstrapper().bootstrap(context, requireNonNull(secrets.get())));
        });
    LOG.info("Bootstrapped the cluster of {}", seed);
    keep(
        () ->
            status.set(
                SeedStatus.bootstrapped(
                    ConditionStatus.TRUE,
                    "BootstrappingSucceeded",
                    "Seed cluster has been bootstrapped successfully.")));
    keep(() -> new BackupBuckets(garden, settings.clock()).ensure(seed));
    keep(status::succeed);
    return Outcome.after(settings.syncPeriod());
  }

  private Outcome delete() throws StepFailed {
    DeletionGuards guards = new DeletionGuards(garden);
    BackupBuckets buckets = new BackupBuckets(garden, settings.clock());
    Map<String, List<String>> blocking = new LinkedHashMap<>();
    keep(
        () -> {
          blocking.put("Shoots", guards.shoots(seed));
          blocking.values().removeIf(List::isEmpty);
          if (blocking.isEmpty()) { // Deleting the bucket cannot be undone.
            buckets.delete(seed);
          }
          blocking.put("BackupBuckets", buckets.on(seed));
          blocking.values().removeIf(List::isEmpty);
        });
    if (!blocking.isEmpty()) {
      blocking.forEach(
          (kind, names) ->
              events
                  .during("Delete")
                  .normal(seed, "ResourceReferenced", DeletionGuards.blockedBy(kind, names)));
      return Outcome.after(
          blocking.containsKey("Shoots") ? settings.waitForShoots() : settings.waitForBuckets());
    }
    LOG.info("Tearing down the cluster of {}", seed);
    require(
        "DebootstrapFailed",
        "Failed to delete Seed Cluster (%s).",
        () -> {
          prepare();
          call(settings.bootstrapper()::teardown);
          guards.requireNoInstallations(seed);
        });
    LOG.info("Tore down the cluster of {}", seed);
    keep(this::release);
    LOG.info("Released {}", seed);
    return Outcome.done();
  }

  private void release() {
    SecretGuard secrets = new SecretGuard(garden);
    boolean kept = secrets.releaseAll(seed);
    try {
      writer.removeFinalizer(GardenKinds.FINALIZER);
    } catch (ObjectGoneException e) {
      LOG.debug("{} is gone already", seed);
    }
    if (kept) {
      // Or two Seeds that go together would each leave the Secret to the other.
      secrets.releaseAll(seed);
    }
  }

  private void prepare() throws Exception {
    interruptibly(() -> settings.bootstrapper().prepare(seed));
  }

  private void interruptibly(Action action) throws Exception {
    pass.interruptibly(
        () -> {
          action.run();
          return true;
        });
  }

  private void requireFloor(String version) {
    if (Versions.compare(version, "<", settings.floor())) {
      String problem =
          "the Kubernetes version of the Seed cluster must be at least %s, but is %s"
              .formatted(settings.floor(), version);
      checkState(!settings.enforceFloor(), "%s", problem);
      LOG.warn("{}: Going on although {}", seed, problem);
    }
  }

  private GardenSecrets readSecrets(String namespace) {
    GardenSecrets secrets =
        SecretRoles.sort(
            seed,
            garden
                .list(Source.all(Kinds.SECRETS).in(namespace).labelled(SecretRoles.LABEL))
                .toList(),
            warning -> LOG.warn("{}: {}", seed, warning));
    secrets
        .byRole()
        .values()
        .forEach(secret -> secret.keys().forEach(key -> redactor.hide(key, secret.bytes(key))));
    return secrets;
  }

  /** It can never be changed, so an empty one must not get in. */
  private void recordIdentity(ApiClient api) {
    if (identity().isEmpty()) {
      Optional<AnyObject> map =
          api.get(Kinds.CONFIG_MAPS, new ObjectKey("kube-system", "cluster-identity"));
      String found =
          map.isPresent()
              ? map.get().field(String.class, "data", "cluster-identity").orElse("")
              : api.get(Kinds.NAMESPACES, ObjectKey.clusterScoped("kube-system"))
                  .orElseThrow()
                  .uid();
      checkState(
          !found.isEmpty(),
          "ConfigMap kube-system/cluster-identity: data.cluster-identity: Required value");
      status.edit(stored -> stored.put("clusterIdentity", found));
    }
  }

  private String identity() {
    return writer.current().field(String.class, "status", "clusterIdentity").orElse("");
  }

  private interface Work {
    void on(BootstrapContext context) throws Exception;
  }

  private void call(Work work) throws Exception {
    try (ProgressThrottle progress =
        new ProgressThrottle(setup.tasks(), Duration.ZERO, status::progress)) {
      BootstrapContext context =
          new BootstrapCall(
              seed, setup, cluster.get(), identity(), settings.images(), progress, pass);
      interruptibly(() -> work.on(context));
    }
  }

  private void keep(Action action) throws StepFailed {
    keep("%s", action);
  }

  private void keep(String form, Action action) throws StepFailed {
    step(form, action, text -> null);
  }

  private void check(String form, Action action) throws StepFailed {
    step(
        form,
        action,
        text -> SeedStatus.bootstrapped(ConditionStatus.UNKNOWN, "ConditionCheckError", text));
  }

  private void require(String reason, String form, Action action) throws StepFailed {
    step(form, action, text -> SeedStatus.bootstrapped(ConditionStatus.FALSE, reason, text));
  }

  /**
   * The one place where an exception becomes a status. A cancellation says nothing about the
   * cluster, so it keeps the condition.
   */
  private void step(String form, Action action, Function<String, @Nullable Condition> condition)
      throws StepFailed {
    try {
      pass.checkCancelled();
      action.run();
    } catch (Throwable e) {
      if (e instanceof ObjectGoneException gone
          && garden
              .get(GardenKinds.SEEDS, seed.key())
              .filter(now -> now.uid().equals(seed.uid()))
              .isEmpty()) {
        throw gone;
      }
      String text = form.replace("%s", redactor.read(e, KnownCodes.none()).message());
      throw new StepFailed(text, e, pass.isCancelled() ? null : condition.apply(text));
    }
  }
}
