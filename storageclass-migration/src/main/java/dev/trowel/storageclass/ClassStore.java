package dev.trowel.storageclass;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.Access;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.Source;
import dev.trowel.core.client.Writer;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The requests of a migration to one cluster. Reads come from the server, never from a cache. */
record ClassStore(ApiClient api, String journalNamespace) {
  static final ResourceKind<AnyObject> CLASSES = ResourceKind.untyped(StorageClass.class);

  Map<String, ObjectNode> classes() {
    return api.list(Source.all(CLASSES)).collect(toImmutableMap(AnyObject::name, AnyObject::json));
  }

  Optional<ObjectNode> find(String name) {
    return api.get(CLASSES, ObjectKey.clusterScoped(name)).map(AnyObject::json);
  }

  @CanIgnoreReturnValue
  ObjectNode create(ObjectNode body) {
    return api.strict().managedBy(Journal.MANAGER).create(CLASSES, "", body).json();
  }

  void delete(ObjectNode live) {
    api.deleteUnchanged(CLASSES.read(live));
  }

  /** Patches the metadata of this very version, and returns the next. */
  @CanIgnoreReturnValue
  ObjectNode patchMetadata(ObjectNode live, ObjectNode metadata) {
    return api.writer(CLASSES.read(live)).patchOnce(Writer.Part.MAIN, below(metadata)).json();
  }

  /**
   * Patches the metadata of a class. If another writer gets in first, it computes the patch anew.
   */
  @CanIgnoreReturnValue
  ObjectNode amendMetadata(ObjectNode seen, UnaryOperator<ObjectNode> patch) {
    return api.writer(CLASSES.read(seen))
        .patch(Writer.Part.MAIN, Writer.Guard.VERSION, now -> below(patch.apply(now.json())))
        .json();
  }

  /** Dry-runs the exact requests of a change. Returns the server's refusal, if any. */
  Optional<KubernetesClientException> validate(ObjectNode body, @Nullable ObjectNode live) {
    ClassStore dryRun = new ClassStore(api.dryRun(), journalNamespace);
    // The name is checked last, so "already exists" means that all else has passed.
    return refusalOf(() -> dryRun.create(body))
        .or(() -> live == null ? Optional.empty() : refusalOf(() -> dryRun.delete(live)));
  }

  boolean mayReplace() {
    return Access.to(CLASSES, "create", "delete").deniedTo(api).isEmpty();
  }

  List<AnyObject> journals() {
    return api.list(Source.all(Journal.KIND).in(journalNamespace).labelled(Journal.SELECTOR))
        .toList();
  }

  Optional<Journal> journal(String className) {
    return api.get(Journal.KIND, new ObjectKey(journalNamespace, Journal.nameFor(className)))
        .map(Journal::parse);
  }

  /**
   * Writes a new journal, or takes over the one that was read. Either is answered with 409 if
   * another run was faster.
   */
  Journal write(@Nullable Journal existing, ObjectNode live, ObjectNode body) {
    ObjectNode map = Journal.of(live, body);
    if (existing == null) {
      return Journal.parse(api.create(Journal.KIND, journalNamespace, map));
    }
    // Not a patch, since installed roles grant only updates here. The JSON is all that was read.
    String updated = Json.text(MergePatch.apply(existing.stored().json(), map));
    String answer =
        api.send("PUT", Journal.KIND.path(existing.stored().key()), "application/json", updated);
    return Journal.parse(Journal.KIND.read(Json.read(answer, ObjectNode.class)));
  }

  /** Whether someone else has changed or removed what a request was for. */
  static boolean isOvertaken(KubernetesClientException failure) {
    return ApiFailure.NOT_FOUND.is(failure) || ApiFailure.CONFLICT.is(failure);
  }

  /** Whether a request may or may not have been carried out, and may work if it is repeated. */
  static boolean isTransient(KubernetesClientException failure) {
    return ApiFailure.isOutage(failure) || ApiFailure.SERVER_ERROR.is(failure);
  }

  /** Whether the server objects to a write, or cannot check it because a webhook is down. */
  static boolean isBlocked(KubernetesClientException failure) {
    return ApiFailure.isRefusal(failure) || ApiFailure.SERVER_ERROR.is(failure);
  }

  private static Optional<KubernetesClientException> refusalOf(Runnable dryRun) {
    try {
      dryRun.run();
    } catch (KubernetesClientException e) {
      if (isBlocked(e)) {
        return Optional.of(e);
      }
      if (!isOvertaken(e)) {
        throw e;
      }
    }
    return Optional.empty();
  }

  private static ObjectNode below(ObjectNode metadata) {
    return metadata.isEmpty() ? metadata : Json.object().set("metadata", metadata);
  }
}
