package dev.trowel.core.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.internal.patch.MetadataPatch;
import dev.trowel.core.internal.shared.edit.Changes;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Changes one object without undoing the changes of others. A writer computes each merge patch from
 * the newest version that it knows, and returns the object as the server has stored it. A patch
 * that changes nothing is not sent. Thread-safe.
 *
 * <p>On a conflict the object is read again and the patch computed anew, so a function may run more
 * than once; after four attempts the conflict is raised. If the object is gone, or has been
 * recreated with a new UID, each method raises an {@link ObjectGoneException}.
 *
 * @param <T> the class that the object is read as
 */
public final class Writer<T extends HasMetadata> {
  /** Before the second, third and fourth attempt. */
  private static final List<Duration> PAUSES =
      List.of(Duration.ofMillis(10), Duration.ofMillis(50), Duration.ofMillis(250));

  /** The part of an object that a patch goes to. */
  public enum Part {
    /** All but the status. */
    MAIN,
    /** The status subresource. */
    STATUS,
    /** The main part, checked by the server and not stored. */
    DRY_RUN
  }

  /** What must be unchanged on the server for a patch to be applied. */
  public enum Guard {
    /**
     * The version that the patch was computed from. Use this guard if the patch holds a list, or
     * follows from a decision.
     */
    VERSION,
    /**
     * Only the object's UID. After a conflict the patch is repeated with a test of the UID in place
     * of the version, so that another busy writer cannot starve this one.
     */
    IDENTITY
  }

  private final ApiClient client;
  private final ResourceKind<T> kind;
  private final Consumer<ApiObject> onVersion;
  private volatile ApiObject current;
  private boolean inDoubt;

  Writer(
      ApiClient client,
      ResourceKind<T> kind,
      ApiObject start,
      Consumer<ApiObject> onVersion,
      boolean inDoubt) {
    this.inDoubt = inDoubt;
    this.client = client;
    this.kind = kind;
    this.current = start;
    this.onVersion = onVersion;
  }

  /** The newest known version. If the class is mutable, this is a new copy. */
  public T current() {
    return client.convert(kind, current);
  }

  /** Reads the object from the server. */
  @CanIgnoreReturnValue
  public synchronized T reread() {
    refresh();
    return current();
  }

  /**
   * Lets an edit change a copy of a mutable fabric8 object, and sends what it has changed. The
   * elements of a changed list keep the fields that their class lacks. If nothing tells which
   * element such fields belong to, the edit is refused; use {@link #editJson} then.
   */
  @CanIgnoreReturnValue
  public T edit(Part part, Consumer<T> edit) {
    return patch(
        part,
        Guard.VERSION,
        copy -> {
          ObjectNode stored = current.json();
          Changes changes = Changes.watch(stored, copy, client::tree);
          edit.accept(copy);
          ObjectNode patch = MergePatch.between(stored, changes.result());
          if (changes.unclearList().isPresent()) {
            throw new ExtensionException(
                "%s: %s: the edit could erase fields that the class lacks, since nothing tells which element is which; use editJson"
                    .formatted(current, changes.unclearList().get()));
          }
          return patch;
        });
  }

  /** Lets an edit change the JSON of the whole object, and sends what it has changed. */
  @CanIgnoreReturnValue
  public T editJson(Consumer<ObjectNode> edit) {
    return change(Part.MAIN, Guard.VERSION, now -> difference(now.json(), edit));
  }

  /** Lets an edit change the JSON below {@code status}, and sends what it has changed. */
  @CanIgnoreReturnValue
  public T editStatusJson(Guard guard, Consumer<ObjectNode> edit) {
    return change(
        Part.STATUS,
        guard,
        now ->
            below(
                "status",
                difference(now.field(ObjectNode.class, "status").orElseGet(Json::object), edit)));
  }

  /** Adds a finalizer, if it is absent. */
  @CanIgnoreReturnValue
  public T addFinalizer(String name) {
    return change(
        Part.MAIN, Guard.VERSION, now -> new MetadataPatch(now).addFinalizer(name).build());
  }

  /** Removes a finalizer, if it is present. */
  @CanIgnoreReturnValue
  public T removeFinalizer(String name) {
    return change(
        Part.MAIN, Guard.VERSION, now -> new MetadataPatch(now).removeFinalizer(name).build());
  }

  /** Sets an annotation, or removes it if the value is null. */
  @CanIgnoreReturnValue
  public T setAnnotation(String key, @Nullable String value) {
    return change(
        Part.MAIN, Guard.IDENTITY, now -> new MetadataPatch(now).setAnnotation(key, value).build());
  }

  /** Removes an annotation if it still has this value, so that a newer one is never erased. */
  @CanIgnoreReturnValue
  public T removeAnnotation(String key, String value) {
    return change(
        Part.MAIN,
        Guard.VERSION,
        now -> new MetadataPatch(now).removeAnnotation(key, value).build());
  }

  /** Sends the merge patch that a function computes from the object. */
  @CanIgnoreReturnValue
  public T patch(Part part, Guard guard, Function<T, ObjectNode> patch) {
    return change(part, guard, now -> patch.apply(current()));
  }

  /**
   * Runs writes that belong together, each made with {@link #patchOnce}. After a conflict in any of
   * them the function is given the object as it then is, and starts over.
   */
  @CanIgnoreReturnValue
  public synchronized <V> V retrying(Function<T, V> writes) {
    return repeatingConflicts(() -> writes.apply(inDoubt ? reread() : current()));
  }

  /** Sends one merge patch that relies on the newest known version. A conflict is raised. */
  @CanIgnoreReturnValue
  public synchronized T patchOnce(Part part, ObjectNode patch) {
    send(part, patch, Guard.VERSION);
    return current();
  }

  static <V> V repeatingConflicts(Supplier<V> attempt) {
    for (Duration pause : PAUSES) {
      try {
        return attempt.get();
      } catch (KubernetesClientException e) {
        if (!ApiFailure.CONFLICT.is(e)) {
          throw e;
        }
        Uninterruptibles.sleepUninterruptibly(pause);
      }
    }
    return attempt.get();
  }

  private synchronized T change(Part part, Guard guard, Function<ApiObject, ObjectNode> patch) {
    AtomicBoolean first = new AtomicBoolean(true);
    return retrying(
        now -> {
          send(part, patch.apply(current), first.getAndSet(false) ? Guard.VERSION : guard);
          return current();
        });
  }

  private void send(Part part, ObjectNode patch, Guard guard) {
    if (patch.isEmpty()) {
      return;
    }
    String version = current.resourceVersion();
    ObjectNode versioned = patch.deepCopy();
    versioned.withObjectProperty("metadata").put("resourceVersion", version);
    ApiClient sender = part == Part.DRY_RUN ? client.dryRun() : client;
    String path = kind.path(current.key()) + (part == Part.STATUS ? "/status" : "");
    inDoubt = true; // Until an answer says what the server has.
    try {
      // In a merge patch to the status, the server would ignore a UID.
      RawJson answer =
          guard == Guard.VERSION
              ? sender.write("PATCH", path, "application/merge-patch+json", versioned)
              : sender.write(
                  "PATCH", path, "application/json-patch+json", JsonPatches.of(current, patch));
      learn(sender.isDryRun() ? current : kind.decode(answer));
    } catch (KubernetesClientException e) {
      if (ApiFailure.NOT_FOUND.is(e) || ApiFailure.isRefusal(e)) {
        refresh(); // A missing subresource is a 404 too.
        if (ApiFailure.isRefusal(e) && !current.resourceVersion().equals(version)) {
          // Admission runs before the version is compared, and may have judged a stale patch.
          throw new KubernetesClientException(e.getMessage(), 409, e.getStatus());
        }
      }
      throw e;
    }
  }

  private void refresh() {
    learn(
        client
            .find(kind.path(current.key()))
            .map(kind::decode)
            .orElseThrow(() -> new ObjectGoneException(current)));
  }

  private void learn(ApiObject version) {
    if (!version.uid().equals(current.uid())) {
      throw new ObjectGoneException(current);
    }
    current = version;
    inDoubt = false;
    onVersion.accept(version);
  }

  private static ObjectNode difference(ObjectNode before, Consumer<ObjectNode> edit) {
    ObjectNode after = before.deepCopy();
    edit.accept(after);
    return MergePatch.between(before, after);
  }

  private static ObjectNode below(String field, ObjectNode patch) {
    return patch.isEmpty() ? patch : Json.object().set(field, patch);
  }
}
