package dev.trowel.core.client;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.core.internal.shared.options.Copyable;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A permission that a controller needs. Pass it to {@code Setup.require}, so that start-up fails
 * with a clear message if the permission is missing. Immutable.
 */
@CheckReturnValue
public final class Access extends Copyable<Access> {
  private final ResourceKind<?> kind;
  private String subresource = "";
  private String namespace = "";
  private String name = "";
  private final List<String> verbs;

  private Access(ResourceKind<?> kind, List<String> verbs) {
    this.kind = kind;
    this.verbs = verbs;
  }

  /** The permission to use the given verbs on all objects of a kind. */
  public static Access to(ResourceKind<?> kind, String... verbs) {
    return new Access(kind, List.of(verbs));
  }

  /** A copy for the status subresource. */
  public Access onStatus() {
    return copyWith(copy -> copy.subresource = "status");
  }

  /** A copy for one namespace; the empty name stands for all. */
  public Access in(String only) {
    return copyWith(copy -> copy.namespace = only);
  }

  /** A copy for the objects of one name; the empty name stands for all. */
  public Access named(String only) {
    return copyWith(copy -> copy.name = only);
  }

  /** Whether all verbs only read. */
  public boolean isReadOnly() {
    return Set.of("get", "list", "watch").containsAll(verbs);
  }

  /**
   * Asks the server whether a client has this permission. Returns the denied part, such as {@code
   * list, watch on namespaces}, or nothing if all is allowed.
   */
  public Optional<String> deniedTo(ApiClient client) {
    String denied = verbs.stream().filter(verb -> isDenied(client, verb)).collect(joining(", "));
    String resource = kind.resourceName() + (subresource.isEmpty() ? "" : "/" + subresource);
    String place = namespace.isEmpty() ? "" : " in the namespace " + namespace;
    return denied.isEmpty() ? Optional.empty() : Optional.of(denied + " on " + resource + place);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Access that && parts().equals(that.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }

  private List<Object> parts() {
    return List.of(kind.resourceName(), subresource, namespace, name, verbs);
  }

  private boolean isDenied(ApiClient client, String verb) {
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
      String answer =
          client.send(
              "POST",
              "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
              "application/json",
              Json.text(review));
      return !Json.read(answer, JsonNode.class).at("/status/allowed").asBoolean(true);
    } catch (KubernetesClientException e) {
      if (e.getCode() > 401 && e.getCode() < 429) {
        return false; // This server answers no such questions; the request itself will tell.
      }
      throw e;
    }
  }
}
