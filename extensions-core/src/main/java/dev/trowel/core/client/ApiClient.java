package dev.trowel.core.client;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.error.WaitTimeoutException;
import dev.trowel.core.internal.http.Transport;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.internal.shared.options.Copyable;
import dev.trowel.core.internal.shared.wait.Polling;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the objects of one cluster, be it a seed, a shoot or the garden. It works on a
 * fabric8 client's connection, with any fabric8 class, Trowel's models and {@link AnyObject}.
 * Immutable and thread-safe.
 *
 * <p>No write erases a field that a class lacks, undoes another writer's change, or lands on a
 * recreated object, which has the same name and a new UID. A request is not interrupted, so that
 * its outcome is known. A request fails after 10 s of silence, and is repeated three times after a
 * network error, 429 or 5xx. A failure is a {@link KubernetesClientException}, which {@link
 * ApiFailure} explains.
 */
public final class ApiClient extends Copyable<ApiClient> {
  private static final String JSON = "application/json";
  private static final Pattern PASSED_ON =
      Pattern.compile(
          "^/api/v1/(namespaces/[^/]+/)?(pods|services|nodes)/[^/]+/(proxy|exec|attach|portforward)");

  private final KubernetesClient client;
  private final Discovery discovery = new Discovery();
  private Transport transport;
  private Map<String, String> writeOptions = Map.of();
  private Runnable beforeWrite = () -> {};

  private ApiClient(KubernetesClient client) {
    this.client = client;
    this.transport = new Transport(client, 3, Transport.TIMEOUT);
  }

  /** A client on the connection of a fabric8 client, which it never closes. */
  public static ApiClient of(KubernetesClient client) {
    return new ApiClient(client);
  }

  /** A copy that repeats no request, for a caller that must know whether a write was its own. */
  public ApiClient withoutRepeats() {
    return withoutRepeats(Transport.TIMEOUT);
  }

  /** A copy that repeats no request, and gives each request the given time. */
  public ApiClient withoutRepeats(Duration timeout) {
    return copyWith(copy -> copy.transport = new Transport(client, 0, timeout));
  }

  /**
   * A copy that writes under this name in {@code managedFields}. {@link #apply} needs such a name.
   */
  public ApiClient managedBy(String fieldManager) {
    return with("fieldManager", fieldManager);
  }

  /** A copy whose writes are refused if they hold a field that the server does not know. */
  public ApiClient strict() {
    return with("fieldValidation", "Strict");
  }

  /** A copy whose writes the server checks and does not carry out. */
  public ApiClient dryRun() {
    return with("dryRun", "All");
  }

  /** A copy that runs a check before each write, which can prevent the write by throwing. */
  public ApiClient checkedBy(Runnable check) {
    Runnable both =
        () -> {
          beforeWrite.run();
          check.run();
        };
    return copyWith(copy -> copy.beforeWrite = both);
  }

  /** The fabric8 client underneath, which has none of this client's options. Do not close it. */
  public KubernetesClient fabric8() {
    return client;
  }

  /** The address of the server. */
  public String server() {
    return transport.server();
  }

  /** An object as the server has it now. Empty if it, or its whole kind, does not exist. */
  public <T extends HasMetadata> Optional<T> get(Class<T> type, ObjectKey key) {
    return get(ResourceKind.of(type), key);
  }

  /** An object as the server has it now. Empty if it, or its whole kind, does not exist. */
  public <T extends HasMetadata> Optional<T> get(ResourceKind<T> kind, ObjectKey key) {
    return find(kind.path(key)).map(json -> typed(kind, json));
  }

  /**
   * Like {@link #get}, but the server sends only the object's {@code metadata}. Use it to learn the
   * version of a large object.
   */
  public Optional<AnyObject> getMetadata(ResourceKind<?> kind, ObjectKey key) {
    return found(() -> transport.getMetadata(kind.path(key)))
        .map(json -> typed(kind.untyped(), json.without(List.of("apiVersion", "kind"))));
  }

  /** Whether an object exists. Unlike {@code get}, it fails if the server lacks the kind. */
  public boolean exists(ResourceKind<?> kind, ObjectKey key) {
    try {
      transport.send("GET", kind.path(key), JSON, null);
      return true;
    } catch (KubernetesClientException e) {
      if (e.getStatus() != null && "NotFound".equals(e.getStatus().getReason())) {
        return false;
      }
      throw e;
    }
  }

  /** The objects of a source, fetched a page at a time as the stream is read. */
  public <T extends HasMetadata> Stream<T> list(Source<T> source) {
    return Stream.iterate(
            transport.send("GET", source.pagePath(""), JSON, null),
            Objects::nonNull,
            page ->
                page.at("metadata", "continue")
                    .map(token -> token.as(String.class))
                    .filter(token -> !token.isEmpty())
                    .map(token -> transport.send("GET", source.pagePath(token), JSON, null))
                    .orElse(null))
        .flatMap(page -> page.at("items").map(RawJson::elements).orElse(List.of()).stream())
        .map(item -> typed(source.kind(), item.named("")));
  }

  /**
   * Whether the server knows the kind of a source. The client needs the permission to list the
   * source.
   */
  public boolean serves(Source<?> source) {
    return find(source.paged(1).pagePath("")).isPresent();
  }

  /** Asks the server for a kind in an API version, such as {@code apps/v1}. */
  public Optional<ResourceKind<AnyObject>> discover(String apiVersion, String kind) {
    return discovery.find(this, apiVersion, kind);
  }

  /** Asks the server for a kind in whichever version of an API group it is served. */
  public Optional<ResourceKind<AnyObject>> discoverInGroup(String group, String kind) {
    return discovery.findInGroup(this, group, kind);
  }

  /**
   * Polls an object until there is no reason to wait, for code that runs outside a reconcile.
   *
   * @param reasonNotReady is given the object, if it exists. Its answer follows the object's name.
   * @throws WaitTimeoutException with the last reason, at the limit
   */
  public <T extends HasMetadata> void await(
      ResourceKind<T> kind,
      ObjectKey key,
      Duration limit,
      Function<Optional<T>, Optional<String>> reasonNotReady)
      throws InterruptedException {
    Polling.until(
        limit,
        () ->
            reasonNotReady
                .apply(get(kind, key))
                .map(reason -> kind.kind() + " " + key + " " + reason));
  }

  /** Creates an object, and returns it as stored. */
  @CanIgnoreReturnValue
  public <T extends HasMetadata> T create(T object) {
    ApiObject content = content(object);
    return create(kindOf(object), content.namespace(), content.json());
  }

  /** Creates an object from a tree, whose type fields are filled in, and returns it as stored. */
  @CanIgnoreReturnValue
  public <T extends HasMetadata> T create(
      ResourceKind<T> kind, String namespace, ObjectNode object) {
    ObjectNode body =
        object.deepCopy().put("apiVersion", kind.apiVersion()).put("kind", kind.kind());
    return typed(kind, write("POST", kind.path(namespace), JSON, body));
  }

  /**
   * A writer for an object that was read from the server. A mutable class of your own may lack
   * fields, so the first write then reads the object again.
   */
  public <T extends HasMetadata> Writer<T> writer(T object) {
    return writer(object, version -> {});
  }

  /**
   * Like {@link #writer(HasMetadata)}, and reports each new version of the object, for example to a
   * cache.
   */
  public <T extends HasMetadata> Writer<T> writer(T object, Consumer<ApiObject> onVersion) {
    // Trowel's models and fabric8's own classes hold every field.
    boolean whole =
        object instanceof ApiObject || object.getClass().getName().startsWith("io.fabric8.");
    return writer(kindOf(object), content(object), onVersion, !whole);
  }

  /**
   * A writer that edits through the class of a kind, and starts from the whole JSON of an object
   * that was read from the server.
   */
  public <T extends HasMetadata> Writer<T> writer(
      ResourceKind<T> kind, ApiObject start, Consumer<ApiObject> onVersion) {
    return writer(kind, start, onVersion, false);
  }

  private <T extends HasMetadata> Writer<T> writer(
      ResourceKind<T> kind, ApiObject start, Consumer<ApiObject> onVersion, boolean inDoubt) {
    checkArgument(
        !start.resourceVersion().isEmpty(),
        "%s has no resourceVersion; pass an object that was read from the server",
        start);
    return new Writer<>(this, kind, start, onVersion, inDoubt);
  }

  /**
   * Reads an object, lets an edit change its JSON, and sends what has changed, if anything. If the
   * object does not exist, the edit is given just its name, and the result is created. If another
   * writer gets in between, the read, the edit and the write are repeated.
   */
  @CanIgnoreReturnValue
  public <T extends HasMetadata> T createOrPatch(
      ResourceKind<T> kind, ObjectKey key, Consumer<ObjectNode> edit) {
    ResourceKind<AnyObject> untyped = kind.untyped();
    return convert(
        kind,
        Writer.repeatingConflicts(
            () -> {
              Optional<AnyObject> present = get(untyped, key);
              ObjectNode wanted = present.map(ApiObject::json).orElseGet(Json::object);
              wanted.withObjectProperty("metadata").put("name", key.name());
              edit.accept(wanted);
              if (present.isEmpty()) {
                return create(untyped, key.namespace(), wanted);
              }
              try {
                return writer(present.get())
                    .patchOnce(Writer.Part.MAIN, MergePatch.between(present.get().json(), wanted));
              } catch (ObjectGoneException e) {
                // As a conflict, so that the next attempt creates it.
                throw new KubernetesClientException(e.getMessage(), 409, null);
              }
            }));
  }

  /**
   * Server-side apply: creates the object or sets the fields that it has, and removes the fields
   * that this client's {@linkplain #managedBy manager} has set before and sets no longer.
   *
   * @param force whether to take fields over from other managers, in place of a conflict
   */
  @CanIgnoreReturnValue
  public <T extends HasMetadata> T apply(T object, boolean force) {
    checkState(writeOptions.containsKey("fieldManager"), "apply needs a client from managedBy");
    ResourceKind<T> kind = kindOf(object);
    ApiObject content = content(object);
    ObjectNode body = content.json().put("apiVersion", kind.apiVersion()).put("kind", kind.kind());
    try {
      return typed(
          kind,
          with("force", Boolean.toString(force))
              .write("PATCH", kind.path(content.key()), "application/apply-patch+yaml", body));
    } catch (KubernetesClientException e) {
      // The server's message can quote a value.
      throw kind.resourceName().equals("secrets") && e.getCode() > 0
          ? new KubernetesClientException(
              "the server answered " + e.getCode() + " for " + content, e.getCode(), null)
          : e;
    }
  }

  /**
   * Asks for the deletion of the object with this UID. Returns false if the object is gone, or has
   * been recreated with another UID. After any other conflict the request is repeated, and the last
   * conflict is thrown.
   */
  @CanIgnoreReturnValue
  public boolean delete(HasMetadata object) {
    return Writer.repeatingConflicts(
        () -> {
          try {
            delete(object, false);
            return true;
          } catch (KubernetesClientException e) {
            if (ApiFailure.NOT_FOUND.is(e) || (ApiFailure.CONFLICT.is(e) && isGone(object))) {
              return false;
            }
            throw e;
          }
        });
  }

  /**
   * Asks for the deletion of exactly this version of an object. The request fails if the object has
   * changed or is gone.
   */
  public void deleteUnchanged(HasMetadata object) {
    delete(object, true);
  }

  /**
   * Sends any other request, such as one to {@code /healthz}, and returns the answer's body. A
   * write has this client's options, such as {@link #dryRun}.
   */
  @CanIgnoreReturnValue
  public String send(String method, String path, String contentType, @Nullable String body) {
    return (method.equals("GET")
            ? transport.send(method, path, contentType, body)
            : writeText(method, path, contentType, body))
        .toString();
  }

  Optional<RawJson> find(String path) {
    return found(() -> transport.send("GET", path, JSON, null));
  }

  private static Optional<RawJson> found(Supplier<RawJson> read) {
    try {
      return Optional.of(read.get());
    } catch (KubernetesClientException e) {
      if (ApiFailure.NOT_FOUND.is(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @CanIgnoreReturnValue
  RawJson write(String method, String path, String contentType, JsonNode body) {
    return writeText(method, path, contentType, Json.text(body));
  }

  private RawJson writeText(String method, String path, String contentType, @Nullable String body) {
    checkArgument(
        !isDryRun() || !PASSED_ON.matcher(path).find(),
        "%s has no dry run, since the server passes such a request on",
        path);
    beforeWrite.run();
    String query =
        writeOptions.entrySet().stream()
            .map(option -> option.getKey() + "=" + URLEncoder.encode(option.getValue(), UTF_8))
            .collect(joining("&"));
    String sent = body;
    if (isDryRun() && method.equals("DELETE") && body != null && !body.isEmpty()) {
      // If a deletion has a body, the server ignores the options in its query.
      sent = Json.text(Json.read(body, ObjectNode.class).set("dryRun", Json.tree(List.of("All"))));
    }
    String joint = path.contains("?") ? "&" : "?";
    return transport.send(method, query.isEmpty() ? path : path + joint + query, contentType, sent);
  }

  boolean isDryRun() {
    return writeOptions.containsKey("dryRun");
  }

  <T extends HasMetadata> T convert(ResourceKind<T> kind, ApiObject object) {
    return kind.convert(object, client.getKubernetesSerialization());
  }

  JsonNode tree(Object value) {
    return Json.read(client.getKubernetesSerialization().asJson(value), JsonNode.class);
  }

  ApiObject content(HasMetadata object) {
    return object instanceof ApiObject own
        ? own
        : Json.read(client.getKubernetesSerialization().asJson(object), AnyObject.class);
  }

  /** An object without a UID stands for whichever has its name. */
  private boolean isGone(HasMetadata object) {
    ApiObject content = content(object);
    return getMetadata(kindOf(object), content.key())
        .filter(stored -> content.uid().isEmpty() || stored.uid().equals(content.uid()))
        .isEmpty();
  }

  private void delete(HasMetadata object, boolean unchanged) {
    ApiObject content = content(object);
    // The other policies would add a finalizer.
    ObjectNode options =
        Json.object()
            .put("apiVersion", "v1")
            .put("kind", "DeleteOptions")
            .put("propagationPolicy", "Background");
    options
        .putObject("preconditions")
        .put("uid", Strings.emptyToNull(content.uid()))
        .put("resourceVersion", unchanged ? content.resourceVersion() : null);

    send("DELETE", kindOf(object).path(content.key()), JSON, Json.text(options));
  }

  private <T extends HasMetadata> T typed(ResourceKind<T> kind, RawJson json) {
    return convert(kind, kind.decode(json));
  }

  @SuppressWarnings("unchecked") // In both cases the kind's class is that of the object.
  private <T extends HasMetadata> ResourceKind<T> kindOf(T object) {
    return (ResourceKind<T>)
        (object instanceof AnyObject any
            ? any.resourceKind()
                .or(() -> discover(any.getApiVersion(), any.getKind()))
                .orElseThrow(
                    () ->
                        new ExtensionException(
                            any
                                + ": the cluster does not serve this kind in "
                                + any.getApiVersion()))
            : ResourceKind.of(object.getClass()));
  }

  private ApiClient with(String option, String value) {
    Map<String, String> options = new LinkedHashMap<>(writeOptions);
    options.put(option, value);
    return copyWith(copy -> copy.writeOptions = options);
  }
}
