package dev.trowel.core.internal.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.json.Json;
import dev.trowel.core.internal.json.RawJson;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Something that a controller must be allowed to do.
 *
 * @param subresource empty for the object itself
 * @param namespace empty for all namespaces
 * @param name empty for all objects
 */
public record Access(
    ResourceKind<?> kind, String subresource, String namespace, String name, List<String> verbs) {

  /** These verbs on all objects of a kind. */
  public static Access to(ResourceKind<?> kind, String... verbs) {
    return new Access(kind, "", "", "", List.of(verbs));
  }

  /** The same on the status subresource. */
  public Access onStatus() {
    return new Access(kind, "status", namespace, name, verbs);
  }

  /** The same, within one namespace. */
  public Access in(String only) {
    return new Access(kind, subresource, only, name, verbs);
  }

  /** The same, for objects of one name. */
  public Access named(String only) {
    return new Access(kind, subresource, namespace, only, verbs);
  }

  /** Whether it changes nothing. */
  public boolean isReadOnly() {
    return Set.of("get", "list", "watch").containsAll(verbs);
  }

  /** Asks the server. Returns what it denies, such as {@code list, watch on namespaces}. */
  public Optional<String> denied(Api api) {
    List<String> denied = verbs.stream().filter(verb -> isDenied(api, verb)).toList();
    if (denied.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        String.join(", ", denied)
            + " on "
            + kind.resourceName()
            + (subresource.isEmpty() ? "" : "/" + subresource)
            + (namespace.isEmpty() ? "" : " in the namespace " + namespace));
  }

  private boolean isDenied(Api api, String verb) {
    ObjectNode review =
        Json.object()
            .put("apiVersion", "authorization.k8s.io/v1")
            .put("kind", "SelfSubjectAccessReview");
    review
        .putObject("spec")
        .putObject("resourceAttributes")
        .put("verb", verb)
        .put("group", kind.group())
        .put("resource", kind.plural())
        .put("subresource", subresource)
        .put("namespace", namespace)
        .put("name", verb.equals("create") ? "" : name);
    try {
      RawJson answer =
          api.send(
              "POST",
              "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
              "application/json",
              Json.text(review));
      return answer
          .at("status", "allowed")
          .filter(allowed -> !allowed.as(Boolean.class))
          .isPresent();
    } catch (KubernetesClientException e) {
      if (e.getCode() > 401 && e.getCode() < 429) {
        return false; // This server answers no such questions; the request itself will tell.
      }
      throw e;
    }
  }
}
