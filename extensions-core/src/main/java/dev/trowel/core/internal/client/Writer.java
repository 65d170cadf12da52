package dev.trowel.core.internal.client;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.internal.json.MergePatch;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.resource.ApiObject;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Changes one object, by merge patches that are computed from its newest known version. Each answer
 * becomes that version. On a conflict the object is read again and the patch computed anew. An
 * object of the same name with another UID is never written. Thread-safe.
 */
public final class Writer<R extends ApiObject> {
  /** Before the second, third and fourth attempt. */
  private static final List<Duration> PAUSES =
      List.of(Duration.ofMillis(10), Duration.ofMillis(50), Duration.ofMillis(250));

  /** What a patch relies on. */
  public enum Guard {
    /** The version that it was computed from: it holds a list, or follows from a decision. */
    VERSION,
    /**
     * Only that the object is still the same one. The first attempt carries the version. After a
     * conflict it goes as a JSON patch that tests the UID, so that a busy neighbour cannot starve
     * it. In a merge patch to the status, the server would ignore a UID.
     */
    IDENTITY
  }

  private final Api api;
  private final ResourceKind<R> kind;
  private final Consumer<R> onVersion;
  private volatile R current;
  private boolean inDoubt;

  /** A writer that starts from this copy. */
  public Writer(Api api, ResourceKind<R> kind, R object) {
    this(api, kind, object, version -> {});
  }

  /** A writer that also reports each version that it learns of. */
  public Writer(Api api, ResourceKind<R> kind, R object, Consumer<R> onVersion) {
    this.api = api;
    this.kind = kind;
    this.current = object;
    this.onVersion = onVersion;
  }

  /**
   * Runs writes against an object of any of the client's classes, and returns it as they left it.
   */
  @SuppressWarnings("unchecked") // The result is an instance of the argument's own class.
  public static <T extends HasMetadata> T edit(
      KubernetesClient client, T object, Consumer<Writer<AnyObject>> writes) {
    Class<T> type = (Class<T>) object.getClass();
    ResourceKind<AnyObject> kind = ResourceKind.untyped(type);
    AnyObject start =
        kind.decoder().apply(RawJson.of(client.getKubernetesSerialization().asJson(object)));
    checkArgument(
        !start.resourceVersion().isEmpty(),
        "%s has no resourceVersion; pass an object that was read from the server",
        start);
    Writer<AnyObject> writer = new Writer<>(new Api(client), kind, start);
    writes.accept(writer);
    return writer.current().toModel(client, type);
  }

  /** The newest known version. */
  public R current() {
    return current;
  }

  /**
   * Sends the patch that a function computes from the object. An empty patch is not sent.
   *
   * @throws ObjectGoneException if the object is gone
   * @throws KubernetesClientException with 409 after four conflicts
   */
  @CanIgnoreReturnValue
  public synchronized R patch(Api.Part part, Guard guard, Function<R, ObjectNode> change) {
    AtomicInteger attempts = new AtomicInteger();
    return retrying(
        version ->
            send(
                part,
                change.apply(version),
                attempts.getAndIncrement() == 0 || guard == Guard.VERSION));
  }

  /**
   * Runs writes that belong together, each made with {@link #patchOnce}. After a conflict in any of
   * them the function is given the object as it then is, and starts over; four times at most.
   */
  @CanIgnoreReturnValue
  public synchronized <T> T retrying(Function<R, T> writes) {
    for (int attempt = 0; ; attempt++) {
      try {
        return writes.apply(inDoubt ? reread() : current);
      } catch (KubernetesClientException e) {
        if (e.getCode() != 409 || attempt == PAUSES.size()) {
          throw e;
        }
        Uninterruptibles.sleepUninterruptibly(PAUSES.get(attempt));
      }
    }
  }

  /**
   * Sends one patch that relies on the newest known version, unless it is empty. A conflict is
   * raised.
   */
  @CanIgnoreReturnValue
  public synchronized R patchOnce(Api.Part part, ObjectNode patch) {
    return send(part, patch, true);
  }

  /** Reads the object from the server. */
  @CanIgnoreReturnValue
  public synchronized R reread() {
    return learn(api.get(kind, current.key()).orElseThrow(() -> new ObjectGoneException(current)));
  }

  private R send(Api.Part part, ObjectNode patch, boolean guarded) {
    if (patch.isEmpty()) {
      return current;
    }
    String version = current.resourceVersion();
    inDoubt = true; // Until an answer says what the server has.
    try {
      R answer =
          guarded
              ? api.patch(kind, current.key(), part, withVersion(patch))
              : api.patch(kind, current.key(), part, withUidTest(patch));
      return learn(part == Api.Part.DRY_RUN ? current : answer);
    } catch (KubernetesClientException e) {
      if (e.getCode() == 404) {
        reread(); // A missing subresource is a 404 too.
      } else if (ApiFailures.isRefusal(e) && !reread().resourceVersion().equals(version)) {
        // Admission runs before the version is compared, and may have judged a stale patch.
        throw new KubernetesClientException(e.getMessage(), 409, e.getStatus());
      }
      throw e;
    }
  }

  private ObjectNode withVersion(ObjectNode patch) {
    ObjectNode body = patch.deepCopy();
    body.withObjectProperty("metadata").put("resourceVersion", current.resourceVersion());
    return body;
  }

  private ArrayNode withUidTest(ObjectNode patch) {
    ArrayNode operations = MergePatch.asOperations(current.json(), patch);
    operations
        .insertObject(0)
        .put("op", "test")
        .put("path", "/metadata/uid")
        .put("value", current.uid());
    return operations;
  }

  @CanIgnoreReturnValue
  private R learn(R version) {
    if (!isSame(version)) {
      throw new ObjectGoneException(current);
    }
    current = version;
    inDoubt = false;
    onVersion.accept(version);
    return version;
  }

  private boolean isSame(R other) {
    return other.uid().equals(current.uid());
  }
}
