package dev.trowel.testkit;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.Context;
import dev.trowel.core.SecretData;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.client.Waits;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.json.ProviderJson;
import dev.trowel.core.internal.shared.error.Redactor;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.internal.shared.secret.Secrets;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.ResultField;
import dev.trowel.core.reconcile.Tasks;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.testkit.internal.Yaml;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Context} for an actuator's unit test, which needs no server. What the actuator stores
 * goes through JSON into {@link #resource}, and is there for the next {@link #run}. Thread-safe.
 *
 * <pre>{@code
 * var context = FakeContext.of(Infrastructure.class, "providerConfig: {cidr: 10.0.0.0/16}");
 * Infrastructure after = context.withCredentials(Map.of("key", "test")).run(actuator::reconcile);
 * }</pre>
 */
public final class FakeContext<R extends ExtensionResource<?, ?>> implements Context {
  private static final String NAME = "unit";
  private static final String NAMESPACE = "shoot--test--" + NAME;

  /** One of an actuator's methods, such as {@code actuator::reconcile}. */
  @FunctionalInterface
  public interface Call<R> {
    /** Does the work. */
    void run(R resource, Context context) throws Exception;
  }

  private final ResourceKind<R> kind;
  private final Map<String, JsonNode> secrets = new ConcurrentHashMap<>();
  private final Map<ResultField<?>, Object> results = new ConcurrentHashMap<>();
  private final List<String> events = new CopyOnWriteArrayList<>();
  private final List<String> progress = new CopyOnWriteArrayList<>();
  private final Redactor redactor = new Redactor();
  private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
  private volatile R resource;
  private volatile Optional<Cluster> cluster = Optional.empty();
  private volatile @Nullable KubernetesClient seed;
  private volatile @Nullable KubernetesClient shoot;
  private volatile Optional<ApiClient> garden = Optional.empty();
  private volatile String gardenerVersion = TestSeed.GARDENER_VERSION;
  private @Nullable Thread caller;

  private FakeContext(ResourceKind<R> kind, R resource) {
    this.kind = kind;
    this.resource = resource;
  }

  /**
   * Returns a context for a new object with this spec, given as YAML. Its {@code secretRef}
   * defaults to the Secret of {@link #withCredentials}. A namespaced object is in {@code
   * shoot--test--unit}.
   */
  public static <R extends ExtensionResource<?, ?>> FakeContext<R> of(Class<R> type, String spec) {
    ResourceKind<R> kind = ResourceKind.of(type);
    ObjectNode object =
        Yaml.object("metadata: {name: %s, uid: uid-1, generation: 1}".formatted(NAME))
            .put("apiVersion", kind.apiVersion())
            .put("kind", kind.kind());
    if (kind.namespaced()) {
      object.withObjectProperty("metadata").put("namespace", NAMESPACE);
    }
    String defaults = "secretRef: {name: %s, namespace: %s}";
    object.set(
        "spec",
        MergePatch.apply(
            Yaml.object(defaults.formatted(ShootNamespace.CREDENTIALS, NAMESPACE)),
            Yaml.object(spec)));
    return new FakeContext<>(kind, kind.read(object));
  }

  /** Applies a merge patch in YAML to the whole object, such as {@code spec: {region: north}}. */
  @CanIgnoreReturnValue
  public synchronized FakeContext<R> patch(String patch) {
    resource = kind.read(MergePatch.apply(resource.json(), Yaml.object(patch)));
    return this;
  }

  /**
   * Gives the object the Cluster that a {@link TestSeed} starts with, changed by a merge patch in
   * YAML, which may be empty. By default there is no Cluster.
   */
  @CanIgnoreReturnValue
  public FakeContext<R> withCluster(String patch) {
    ObjectNode json = ShootNamespace.newCluster(resource.namespace(), resource.name(), patch);
    cluster = Optional.of(ResourceKind.of(Cluster.class).read(json));
    return this;
  }

  /** Sets the values of the Secret that the object's {@code spec.secretRef} names. */
  @CanIgnoreReturnValue
  public FakeContext<R> withCredentials(Map<String, String> values) {
    return withSecret(Secrets.referencedBy(resource).name(), values);
  }

  /** Sets the values of the Secret with this name. */
  @CanIgnoreReturnValue
  public FakeContext<R> withSecret(String name, Map<String, String> values) {
    return withSecret(name, values, Map.of(), Map.of());
  }

  /**
   * Sets a Secret with its labels and annotations, such as those of a workload identity. The Secret
   * of {@link #withCredentials} is named {@code cloudprovider} by default.
   */
  @CanIgnoreReturnValue
  public FakeContext<R> withSecret(
      String name,
      Map<String, String> values,
      Map<String, String> labels,
      Map<String, String> annotations) {
    Map<String, ?> metadata = Map.of("name", name, "labels", labels, "annotations", annotations);
    Map<String, byte[]> data = Maps.transformValues(values, value -> value.getBytes(UTF_8));
    secrets.put(name, Json.tree(Map.of("metadata", metadata, "data", data)));
    return this;
  }

  /** Sets {@link #gardenerVersion}, by default a current one. The empty text means unknown. */
  @CanIgnoreReturnValue
  public FakeContext<R> withGardenerVersion(String version) {
    gardenerVersion = version;
    return this;
  }

  /** Sets the client behind {@link #garden}, which is empty without one. */
  @CanIgnoreReturnValue
  public FakeContext<R> withGardenClient(KubernetesClient client) {
    garden = Optional.of(ApiClient.of(client));
    return this;
  }

  /** Sets the state that an earlier call would have saved. */
  @CanIgnoreReturnValue
  public FakeContext<R> withState(Object state) {
    saveState(state);
    return this;
  }

  /** Sets the client behind {@link #seed} and {@link #seedClient}, which fail without one. */
  @CanIgnoreReturnValue
  public FakeContext<R> withSeedClient(KubernetesClient client) {
    seed = client;
    return this;
  }

  /** Sets the client behind {@link #shoot} and {@link #shootClient}, which fail without one. */
  @CanIgnoreReturnValue
  public FakeContext<R> withShootClient(KubernetesClient client) {
    shoot = client;
    return this;
  }

  /**
   * Makes a call on this thread, and returns the object as it is afterwards.
   *
   * @throws CancellationException if the context is cancelled; its cause is what the call threw
   * @throws Exception whatever the call threw, if the context is not cancelled
   */
  @CanIgnoreReturnValue
  public R run(Call<? super R> call) throws Exception {
    enter(Thread.currentThread());
    try {
      call.run(resource, this);
    } catch (Exception e) {
      throw isCancelled() ? cancellation(e) : e;
    } finally {
      enter(null);
    }
    if (isCancelled()) {
      throw cancellation(null);
    }
    return resource;
  }

  /** Cancels the context for good, and interrupts the call that {@link #run} makes. */
  public synchronized void cancel() {
    if (cancelled.complete(true) && caller != null) {
      caller.interrupt();
    }
  }

  /**
   * Returns the object, with the state, provider status, results and conditions so far in its
   * status.
   */
  public R resource() {
    return resource;
  }

  /**
   * Returns what was last {@linkplain #set set} for a result, be it stored in the status or not.
   */
  @SuppressWarnings("unchecked") // It was set under this field.
  public <T> Optional<T> result(ResultField<T> field) {
    return Optional.ofNullable((T) results.get(field));
  }

  /**
   * Returns the Events so far, oldest first, such as {@code Warning QuotaLow: 2 addresses are
   * left}.
   */
  public List<String> events() {
    return List.copyOf(events);
  }

  /** Returns every report of progress so far, oldest first, such as {@code 50% subnet}. */
  public List<String> progressReports() {
    return List.copyOf(progress);
  }

  @Override
  public Cluster cluster() {
    return cluster.orElseThrow(
        () -> new ExtensionException(resource + " belongs to no shoot, so it has no Cluster"));
  }

  @Override
  public Optional<Cluster> findCluster() {
    return cluster;
  }

  @Override
  public ApiClient seed() {
    return ApiClient.of(seedClient());
  }

  @Override
  public ApiClient shoot() {
    return ApiClient.of(shootClient());
  }

  @Override
  public KubernetesClient seedClient() {
    KubernetesClient client = seed;
    checkState(client != null, "this context has no seed; see FakeContext.withSeedClient");
    return client;
  }

  @Override
  public KubernetesClient shootClient() {
    return Optional.ofNullable(shoot)
        .orElseThrow(
            () ->
                new ExtensionException(
                    "the shoot has no kubeconfig yet; see FakeContext.withShootClient"));
  }

  @Override
  public SecretData secret() {
    return secret(Secrets.referencedBy(resource));
  }

  @Override
  public SecretData secret(String name) {
    return secret(new ObjectKey(resource.namespace(), name));
  }

  private SecretData secret(ObjectKey key) {
    JsonNode stored = secrets.get(key.name());
    if (stored == null) {
      throw new ExtensionException("Secret " + key + " does not exist");
    }
    ObjectNode json = stored.deepCopy();
    json.withObjectProperty("metadata").put("namespace", key.namespace());
    SecretData secret = SecretData.of(Kinds.SECRETS.read(json));
    secret.keys().forEach(name -> redactor.hide(name, secret.bytes(name)));
    return secret;
  }

  @Override
  public Optional<SecretData> readSecret(ObjectKey key) {
    if (secrets.containsKey(key.name())) {
      return Optional.of(secret(key));
    }
    return seed == null ? Optional.empty() : SecretData.read(seed(), key);
  }

  @Override
  public Optional<String> gardenerVersion() {
    return Optional.of(gardenerVersion).filter(version -> !version.isEmpty());
  }

  @Override
  public Optional<ApiClient> garden() {
    return garden;
  }

  @Override
  public <T> T providerConfig(Class<T> type) {
    return resource.providerConfig(type);
  }

  @Override
  public <T> Optional<T> state(Class<T> type) {
    return resource.state(type);
  }

  @Override
  public void saveState(Object state) {
    editStatus(status -> status.set("state", ProviderJson.encode(state)));
  }

  @Override
  public void setProviderStatus(Object value) {
    editStatus(status -> status.set("providerStatus", ProviderJson.encode(value)));
  }

  @Override
  public <T> void set(ResultField<T> field, T value) {
    JsonNode encoded = field.encode(resource, value);
    results.put(field, value);
    if (field.isStatusField()) {
      editStatus(status -> status.set(field.name(), encoded));
    }
  }

  /** Has nothing to do, because each result is in {@link #resource} as soon as it is set. */
  @Override
  public void storeResults() {}

  @Override
  public <T extends HasMetadata> List<T> watched(Source<T> source, String namespace) {
    return seed().list(source.in(namespace)).toList();
  }

  @Override
  public <E extends Exception> void await(Duration limit, Waits.Check<E> check)
      throws InterruptedException, E {
    dev.trowel.core.internal.shared.wait.Polling.until(
        limit,
        () -> {
          if (isCancelled()) {
            throw new CancellationException("the wait was cancelled");
          }
          return check.reasonNotReady();
        });
  }

  @Override
  public void setCondition(Condition found) {
    String message = redactor.clean(found.message());
    Condition clean =
        new Condition(
            found.type(), found.status(), found.reason(), message, found.codes(), null, null);
    editStatus(status -> clean.storeIn(status, Instant.now()));
  }

  @Override
  public void event(String reason, String message) {
    events.add("Normal " + reason + ": " + redactor.clean(message));
  }

  @Override
  public void warning(String reason, String message) {
    events.add("Warning " + reason + ": " + redactor.clean(message));
  }

  @Override
  public void progress(int percent, String description) {
    progress.add(percent + "% " + redactor.clean(description));
  }

  @Override
  public Executor executor() {
    return task -> Tasks.threads("fake-context").newThread(task).start();
  }

  @Override
  public boolean isCancelled() {
    return cancelled.isDone();
  }

  @Override
  public void onCancel(Runnable action) {
    var unused = cancelled.thenRunAsync(action, executor());
  }

  private synchronized void editStatus(Consumer<ObjectNode> edit) {
    ObjectNode json = resource.json();
    edit.accept(json.withObjectProperty("status"));
    resource = kind.read(json);
  }

  /** Notes which thread a cancellation interrupts. No interrupt of its own outlasts the call. */
  private synchronized void enter(@Nullable Thread thread) {
    caller = thread;
    if (isCancelled() && thread != null) {
      thread.interrupt();
    } else if (isCancelled()) {
      Thread.interrupted();
    }
  }

  private static CancellationException cancellation(@Nullable Exception cause) {
    CancellationException stopped = new CancellationException("the call was cancelled");
    stopped.initCause(cause);
    return stopped;
  }
}
