package dev.trowel.storageclass;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.internal.client.Access;
import dev.trowel.core.internal.client.AnyObject;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.ApiFailures;
import dev.trowel.core.internal.client.ResourceKind;
import dev.trowel.core.internal.client.Writer;
import dev.trowel.core.internal.json.Json;
import dev.trowel.core.internal.json.MergePatch;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.storageclass.internal.Classes;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The requests of a migration to one cluster. Reads come from the server, never from a cache. */
record ClassStore(Api api, String journalNamespace) {
  static final ResourceKind<AnyObject> CLASSES = ResourceKind.untyped(StorageClass.class);

  private static final String CREATE = "?fieldValidation=Strict&fieldManager=" + Journal.MANAGER;

  Map<String, ObjectNode> classes() {
    return api.list(CLASSES, "", "")
        .collect(
            toMap(AnyObject::name, AnyObject::json, (first, second) -> first, LinkedHashMap::new));
  }

  Optional<ObjectNode> find(String name) {
    return api.get(CLASSES, ObjectKey.clusterScoped(name)).map(AnyObject::json);
  }

  ObjectNode create(ObjectNode body) {
    return api.create(CLASSES, "", body, CREATE).json();
  }

  void delete(ObjectNode live) {
    api.delete(CLASSES, object(live), Writer.Guard.VERSION);
  }

  /** Patches the metadata of this very version, and returns the next. */
  @CanIgnoreReturnValue
  ObjectNode patchMetadata(ObjectNode live, ObjectNode metadata) {
    ObjectNode patch =
        Json.object()
            .set(
                "metadata",
                metadata
                    .deepCopy()
                    .put("resourceVersion", live.at("/metadata/resourceVersion").asText()));
    return api.patch(CLASSES, ObjectKey.clusterScoped(Classes.name(live)), Api.Part.MAIN, patch)
        .json();
  }

  /** Dry-runs the exact requests of a change. Returns the server's refusal, if any. */
  Optional<KubernetesClientException> validate(ObjectNode body, @Nullable ObjectNode live) {
    // The name is checked last, so "already exists" means that all else has passed.
    return refusalOf(() -> api.create(CLASSES, "", body, CREATE + "&dryRun=All"))
        .or(
            () ->
                live == null
                    ? Optional.empty()
                    : refusalOf(
                        () -> api.dryRunDelete(CLASSES, object(live), Writer.Guard.VERSION)));
  }

  boolean mayReplace() {
    return Access.to(CLASSES, "create", "delete").denied(api).isEmpty();
  }

  List<AnyObject> journals() {
    return api.list(Journal.KIND, journalNamespace, Journal.LABEL + "=" + Journal.MANAGER).toList();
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
    // Whole, as we wrote all of it; and an update is the permission that a journal's namespace
    // grants.
    ObjectNode updated = MergePatch.apply(existing.stored().json(), map);
    return Journal.parse(
        Journal.KIND
            .decoder()
            .apply(
                api.send(
                    "PUT",
                    Journal.KIND.path(existing.stored().key()),
                    "application/json",
                    Json.text(updated))));
  }

  /** Deletes this very journal. It is no error if another run has done so. */
  void clear(Journal journal) {
    try {
      api.delete(Journal.KIND, journal.stored(), Writer.Guard.IDENTITY);
    } catch (KubernetesClientException e) {
      if (!isOvertaken(e)) {
        throw e;
      }
    }
  }

  /** Whether someone else has changed or removed what a request was for. */
  static boolean isOvertaken(KubernetesClientException failure) {
    return failure.getCode() == 404 || failure.getCode() == 409;
  }

  /** Whether a request may or may not have been carried out, and may work if it is repeated. */
  static boolean isTransient(KubernetesClientException failure) {
    return ApiFailures.isOutage(failure) || failure.getCode() >= 500;
  }

  private static Optional<KubernetesClientException> refusalOf(Runnable dryRun) {
    try {
      dryRun.run();
    } catch (KubernetesClientException e) {
      if (ApiFailures.isRefusal(e) || e.getCode() == 500) { // A webhook that is down answers 500.
        return Optional.of(e);
      }
      if (!isOvertaken(e)) {
        throw e;
      }
    }
    return Optional.empty();
  }

  private static AnyObject object(ObjectNode json) {
    return CLASSES.decoder().apply(RawJson.of(Json.text(json)));
  }
}
