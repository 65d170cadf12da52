package dev.trowel.testkit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.Writer;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.internal.shared.time.Durations;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.LastError;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.kinds.BackupEntry;
import dev.trowel.kinds.Worker;
import dev.trowel.testkit.internal.Polling;
import dev.trowel.testkit.internal.Yaml;
import dev.trowel.testkit.internal.gardenlet.ClusterNews;
import dev.trowel.testkit.internal.gardenlet.GardenletRules;
import dev.trowel.testkit.internal.gardenlet.Migration;
import dev.trowel.testkit.internal.gardenlet.PoolDefaults;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the gardenlet of one shoot. It writes to extension objects as the real gardenlet
 * does, and waits for the same results. Not thread-safe.
 *
 * <p>An object that is passed in only names the target; it may be out of date. A wait that runs out
 * raises an {@link AssertionError} with the object's last status.
 */
public sealed class Gardenlet extends ShootNamespace permits TestSeed {
  private final Map<String, String> timestamps = new HashMap<>();
  private final List<ExtensionResource<?, ?>> created = new ArrayList<>();

  /** The UIDs of objects whose error the test has seen, and may have removed the cause of. */
  private final Set<String> seenFailing = ConcurrentHashMap.newKeySet();

  /** The UIDs of Workers that hold the state of their machines until they are restored. */
  private final Set<String> withMachineState = ConcurrentHashMap.newKeySet();

  private Duration timeout = Duration.ofSeconds(30);

  Gardenlet(KubernetesClient client, String shootName, ClusterNews clusterNews) {
    super(client, shootName, clusterNews);
  }

  /** Sets up a new shoot in the cluster that an administrator's client points at. */
  public static Gardenlet forShoot(KubernetesClient client, String shootName) {
    return new Gardenlet(client, shootName, new ClusterNews());
  }

  /** Sets how long each wait may take. The default is 30 seconds. */
  public final void setTimeout(Duration limit) {
    timeout = limit;
  }

  /**
   * Creates the shoot's object of a kind and asks for a reconcile. It has the shoot's name, but a
   * BackupEntry is named {@code <namespace>--<the Shoot's UID>}.
   *
   * <p>Here and in patches of the spec, a Worker's pool that does not mention them gets user data,
   * and a {@code nodeAgentSecretName} that changes with its version, machine type, image, volume
   * and kubelet settings.
   *
   * @param spec as YAML; {@code region} and {@code secretRef} are filled in if it has none
   */
  @CanIgnoreReturnValue
  public final <R extends ExtensionResource<?, ?>> R create(Class<R> kind, String spec) {
    return create(kind, spec, Annotations.OPERATION_RECONCILE);
  }

  /**
   * Creates the shoot's object of a kind with a value of the operation annotation, or without the
   * annotation if the value is null.
   */
  @CanIgnoreReturnValue
  public final <R extends ExtensionResource<?, ?>> R create(
      Class<R> kind, String spec, @Nullable String operation) {
    return create(kind, nameFor(kind), spec, operation);
  }

  private String nameFor(Class<?> kind) {
    return kind == BackupEntry.class ? namespace() + "--" + shootUid() : shootName();
  }

  /** A spec or a patch for one, with what the gardenlet adds. */
  private ObjectNode completed(Class<?> kind, String spec) {
    ObjectNode json = Yaml.object(spec);
    if (kind == Worker.class) {
      new PoolDefaults(api, namespace()).fill(json);
    }
    return json;
  }

  /** Creates an object with a name of its own, so that a shoot can have several of a kind. */
  @CanIgnoreReturnValue
  public final <R extends ExtensionResource<?, ?>> R createNamed(
      Class<R> kind, String name, String spec) {
    return create(kind, name, spec, Annotations.OPERATION_RECONCILE);
  }

  private <R extends ExtensionResource<?, ?>> R create(
      Class<R> kind, String name, String spec, @Nullable String operation) {
    install(kind);
    ObjectNode defaults = Json.object().put("region", "region-1");
    defaults.putObject("secretRef").put("name", CREDENTIALS).put("namespace", namespace());
    ObjectNode object =
        stamped(Annotations.OPERATION, operation)
            .set("spec", MergePatch.apply(defaults, completed(kind, spec)));
    object.withObjectProperty("metadata").put("name", name);
    R resource =
        noted(
            api.create(
                ResourceKind.of(kind), namespace(), MergePatch.apply(Json.object(), object)));
    created.add(resource);
    return resource;
  }

  /** Sets the operation annotation, such as {@code reconcile}, and a new timestamp. */
  public final void requestOperation(ExtensionResource<?, ?> resource, String operation) {
    request(resource, stamped(Annotations.OPERATION, operation));
  }

  /** Patches the spec and asks for a reconcile in the same write. */
  public final void requestReconcile(ExtensionResource<?, ?> resource, String specPatch) {
    request(
        resource,
        stamped(Annotations.OPERATION, Annotations.OPERATION_RECONCILE)
            .set("spec", completed(resource.getClass(), specPatch)));
  }

  /**
   * Patches the spec as for a shoot without a task: it asks for a reconcile only if the last one is
   * unfinished.
   */
  public final void updateSpec(ExtensionResource<?, ?> resource, String specPatch) {
    if (GardenletRules.asksAgain(get(resource))) {
      requestReconcile(resource, specPatch);
    } else {
      request(resource, Json.object().set("spec", completed(resource.getClass(), specPatch)));
    }
  }

  /** Patches the object as any other writer might, and asks for nothing. */
  public final void patch(ExtensionResource<?, ?> resource, String patch) {
    request(resource, Yaml.object(patch));
  }

  /** Patches the object's status; the patch starts below {@code status}. */
  public final void patchStatus(ExtensionResource<?, ?> resource, String patch) {
    merge(
        kindOf(resource),
        resource.key(),
        "/status",
        Json.object().set("status", Yaml.object(patch)));
  }

  /**
   * Confirms the deletion and deletes the object. For one that is being deleted, this is a new
   * request.
   */
  public final void delete(ExtensionResource<?, ?> resource) {
    if (resource instanceof Worker && find(resource).filter(Gardenlet::isMigrated).isEmpty()) {
      machineMigration().wake();
    }
    ExtensionResource<?, ?> confirmed =
        request(resource, stamped(Annotations.CONFIRM_DELETION, "true"));
    if (!confirmed.isDeleting()) {
      api.delete(confirmed);
    }
  }

  private static boolean isMigrated(ExtensionResource<?, ?> resource) {
    return resource
        .lastOperation()
        .filter(last -> last.type().equals(OperationType.MIGRATE))
        .isPresent();
  }

  /** Deletes the object and waits until it is gone. */
  public final void deleteAndAwaitGone(ExtensionResource<?, ?> resource) {
    delete(resource);
    awaitGone(resource);
  }

  /**
   * Plays the old seed: copies the state, has the object migrated, and deletes it and the objects
   * that it refers to.
   *
   * <p>After the shoot's last object it waits until no ManagedResource without a class is left.
   * Then it deletes the others, and the access Secrets, generated Secrets and unique objects.
   * {@link #restore} brings back only the Secrets labelled {@code persist=true}.
   *
   * <p>If a Worker has MachineDeployments, it scales machine-controller-manager to 0, saves the
   * state of the machines and removes their objects. The VMs stay.
   */
  @CanIgnoreReturnValue
  public final <R extends ExtensionResource<?, ?>> Handover<R> migrate(R resource) {
    Handover<R> handover = handOver(resource);
    if (cluster().filter(Cluster::isHibernated).isPresent()) {
      updateShoot("status: {lastOperation: {type: Migrate}}"); // This wakes its control plane.
    }
    requestOperation(resource, Annotations.OPERATION_MIGRATE);
    awaitSucceeded(resource, OperationType.MIGRATE);
    return deleteMigrated(handover);
  }

  final <R extends ExtensionResource<?, ?>> Handover<R> handOver(R resource) {
    R source = get(resource);
    return new Handover<>(
        source, migration().objectsOf(source), source.name().equals(nameFor(source.getClass())));
  }

  private Migration migration() {
    return new Migration(client(), api, namespace());
  }

  /** Returns the handover with the Secrets that the migration has left to carry. */
  final <R extends ExtensionResource<?, ?>> Handover<R> deleteMigrated(Handover<R> handover) {
    List<AnyObject> secrets = migration().persistentSecrets();
    Optional<JsonNode> machines =
        handover.source instanceof Worker ? machineMigration().leave(timeout) : Optional.empty();
    deleteAndAwaitGone(handover.source);
    handover.objects.forEach(object -> client().resource(object).delete());
    if (created.stream().allMatch(other -> find(other).isEmpty())) {
      migration().leave(timeout);
    }
    return handover.with(secrets, machines);
  }

  final <R extends ExtensionResource<?, ?>> void addCondition(R resource, Condition condition) {
    api.writer(get(resource))
        .editStatusJson(Writer.Guard.VERSION, status -> condition.storeIn(status, Instant.now()));
  }

  /**
   * Plays the new seed: creates the object, hands it its state, and asks for a restore. It does not
   * wait. A Worker gets the state of its machines, until {@link #awaitSucceeded} has seen the
   * restore end, and machine-controller-manager is at 0.
   */
  @CanIgnoreReturnValue
  public final <R extends ExtensionResource<?, ?>> R restore(Handover<R> handover) {
    if (handover.machineState.isPresent()) {
      machineMigration().stop(timeout);
    }
    R resource =
        create(
            classOf(handover.source),
            handover.namedAsShoot ? nameFor(handover.source.getClass()) : handover.source.name(),
            handover.spec().toString(),
            Annotations.OPERATION_WAIT_FOR_STATE);
    patchStatus(resource, handover.status().toString());
    migration().arrive(handover.objects, handover.secrets);
    if (cluster().filter(Cluster::isHibernated).isPresent()) {
      updateShoot("status: {lastOperation: {type: Restore}}");
    }
    handover.machineState.ifPresent(state -> withMachineState.add(resource.uid()));
    requestOperation(resource, Annotations.OPERATION_RESTORE);
    return resource;
  }

  /** Returns the object as the server has it now. */
  public final <R extends ExtensionResource<?, ?>> R get(R resource) {
    return seen(require(resource));
  }

  private <R extends ExtensionResource<?, ?>> R seen(R version) {
    if (version.lastError().isPresent()) {
      seenFailing.add(version.uid());
    }
    return version;
  }

  private <R extends ExtensionResource<?, ?>> R require(R resource) {
    return find(resource).orElseThrow(() -> new AssertionError(resource + " does not exist"));
  }

  /**
   * Waits until the gardenlet would accept the result of an operation of this type. For a migration
   * it looks only at the last operation, as the gardenlet does.
   *
   * <p>It fails at once on an error whose code {@linkplain ErrorCode#failsShoot fails the shoot},
   * unless the test has seen an error of the object since it last asked for a reconcile.
   */
  @CanIgnoreReturnValue
  public final <R extends ExtensionResource<?, ?>> R awaitSucceeded(
      R resource, OperationType type) {
    R accepted = awaitAccepted(resource, type);
    if (withMachineState.remove(accepted.uid())) {
      patchStatus(accepted, "state: null");
    }
    return accepted;
  }

  private <R extends ExtensionResource<?, ?>> R awaitAccepted(R resource, OperationType type) {
    return awaitReady(
        resource,
        "reach " + type + "/Succeeded",
        now -> {
          if (!seenFailing.contains(now.uid()) && GardenletRules.givesUp(now)) {
            LastError error = now.lastError().orElseThrow();
            throw new AssertionError(
                "%s failed with %s, at which the gardenlet gives up: %s%s"
                    .formatted(now, error.codes(), error.description(), diagnostics()));
          }
          Optional<String> unready =
              type.equals(OperationType.MIGRATE)
                  ? Optional.empty()
                  : GardenletRules.whyNotReady(now, Optional.ofNullable(timestamps.get(now.uid())));
          return unready.or(
              () ->
                  now.lastOperation()
                          .filter(last -> last.succeeded() && last.type().equals(type))
                          .isPresent()
                      ? Optional.empty()
                      : Optional.of("its last operation is not a successful " + type));
        });
  }

  /** Waits until the current spec has failed, and returns the error. */
  @CanIgnoreReturnValue
  public final LastError awaitError(ExtensionResource<?, ?> resource) {
    return await(
            resource,
            "report an error",
            now -> now.lastError().isPresent() && now.observedGeneration() == now.generation())
        .lastError()
        .orElseThrow();
  }

  /** Waits until the object has neither an extension's finalizer nor the operation annotation. */
  @CanIgnoreReturnValue
  public final <R extends ExtensionResource<?, ?>> R awaitReleased(R resource) {
    return await(
        resource,
        "get released",
        now ->
            Annotations.operation(now).isEmpty()
                && now.finalizers().stream()
                    .noneMatch(name -> name.startsWith(ExtensionResource.GROUP + "/")));
  }

  /** Waits until the object is gone. */
  public final void awaitGone(ExtensionResource<?, ?> resource) {
    if (!poll(() -> find(resource).filter(now -> now.uid().equals(resource.uid())).isEmpty())) {
      throw timedOut(resource, "go away", "");
    }
  }

  /**
   * Waits for any condition, and returns the version that met it.
   *
   * @param goal completes "the object did not …" if the wait runs out
   */
  @CanIgnoreReturnValue
  public final <R extends ExtensionResource<?, ?>> R await(
      R resource, String goal, Predicate<R> condition) {
    return awaitReady(
        resource, goal, now -> condition.test(now) ? Optional.empty() : Optional.of(""));
  }

  /** Removes the objects that it created, without any controller's help, and the Cluster. */
  @Override
  public void close() {
    for (ExtensionResource<?, ?> resource : created) {
      try {
        patch(
            resource,
            "metadata: {finalizers: null, annotations: {%s: %s}}"
                .formatted(Annotations.OPERATION, Annotations.OPERATION_WAIT_FOR_STATE));
        find(resource).ifPresent(api::delete);
      } catch (KubernetesClientException e) {
        if (!ApiFailure.NOT_FOUND.is(e)) {
          throw e;
        }
      }
    }
    super.close();
  }

  /** What else may explain a wait that ran out. */
  String diagnostics() {
    return "";
  }

  /** Returns whether the condition held within the time for a wait. */
  boolean poll(BooleanSupplier condition) {
    return Polling.until(timeout, condition);
  }

  private <R extends ExtensionResource<?, ?>> R awaitReady(
      R resource, String goal, Function<R, Optional<String>> whyNotReady) {
    AtomicReference<R> last = new AtomicReference<>(resource);
    if (!poll(() -> whyNotReady.apply(last.updateAndGet(this::require)).isEmpty())) {
      throw timedOut(resource, goal, whyNotReady.apply(requireNonNull(last.get())).orElse(""));
    }
    return seen(requireNonNull(last.get()));
  }

  private AssertionError timedOut(ExtensionResource<?, ?> resource, String goal, String reason) {
    String state =
        find(resource)
            .map(
                now ->
                    "annotations: %s\nfinalizers: %s\nstatus: %s"
                        .formatted(
                            now.annotations(),
                            now.finalizers(),
                            now.json().path("status").toPrettyString()))
            .orElse("It does not exist.");
    return new AssertionError(
        "%s did not %s within %s%s%s\n%s%s"
            .formatted(
                resource,
                goal,
                Durations.format(timeout),
                reason.isEmpty() ? "" : ": " + reason,
                find(resource)
                    .flatMap(now -> now.lastOperation())
                    .filter(last -> !last.succeeded())
                    .map(last -> "\nIts last operation says: " + last.description())
                    .orElse(""),
                state,
                diagnostics()));
  }

  final <R extends ExtensionResource<?, ?>> Optional<R> find(R resource) {
    return api.get(kindOf(resource), resource.key());
  }

  @CanIgnoreReturnValue
  private <R extends ExtensionResource<?, ?>> R request(R resource, ObjectNode patch) {
    return noted(merge(kindOf(resource), resource.key(), "", patch));
  }

  private <R extends ExtensionResource<?, ?>> R noted(R written) {
    if (GardenletRules.isReconcileRequested(written)) {
      seenFailing.remove(written.uid());
    }
    Annotations.get(written, Annotations.TIMESTAMP)
        .ifPresent(timestamp -> timestamps.put(written.uid(), timestamp));
    return written;
  }

  private static ObjectNode stamped(String annotation, @Nullable String value) {
    ObjectNode patch = Json.object();
    patch
        .putObject("metadata")
        .putObject("annotations")
        .put(annotation, value)
        .put(Annotations.TIMESTAMP, Instant.now().toString());
    return patch;
  }

  private static <R extends ApiObject> ResourceKind<R> kindOf(R resource) {
    return ResourceKind.of(classOf(resource));
  }

  @SuppressWarnings("unchecked") // The kinds are final classes.
  private static <R> Class<R> classOf(R resource) {
    return (Class<R>) resource.getClass();
  }
}
