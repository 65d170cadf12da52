package dev.trowel.maintenance;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.Source;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.maintenance.decision.MaintenanceDecision;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Finds or makes the CredentialsBinding that a decision has only named, when a Shoot must give up
 * its SecretBinding.
 */
record CredentialsBindings(ApiClient api) {
  @Group(Shoot.GROUP)
  @Version(Shoot.VERSION)
  abstract static class SecretBinding implements HasMetadata, Namespaced {}

  @Group("security.gardener.cloud")
  @Version("v1alpha1")
  abstract static class CredentialsBinding implements HasMetadata, Namespaced {}

  private static final ResourceKind<AnyObject> OLD = ResourceKind.untyped(SecretBinding.class);
  private static final ResourceKind<AnyObject> NEW = ResourceKind.untyped(CredentialsBinding.class);

  /** The garden does not let this controller migrate the Shoot's SecretBinding. */
  static final class NotPermitted extends RuntimeException {
    NotPermitted(ObjectKey secretBinding, KubernetesClientException cause) {
      super(
          ("SecretBinding %s cannot be replaced by a CredentialsBinding; create a matching one, or"
                  + " let this controller get its Secret and Quotas: %s")
              .formatted(secretBinding, ApiFailure.messageOf(cause)));
    }
  }

  /**
   * The decision with the binding that really serves, or without this migration and with a note
   * why.
   *
   * @throws NotPermitted if a request is forbidden
   */
  MaintenanceDecision resolve(Shoot shoot, MaintenanceDecision decision) {
    JsonNode change = decision.patch().path("spec");
    if (!change.path("secretBindingName").isNull()
        || !change.path("credentialsBindingName").isTextual()) {
      return decision;
    }
    String old = shoot.field(String.class, "spec", "secretBindingName").orElseThrow();
    try {
      String name =
          findOrCreate(
              new ObjectKey(shoot.namespace(), old), change.get("credentialsBindingName").asText());
      return decision.edited(
          after -> after.withObjectProperty("spec").put("credentialsBindingName", name));
    } catch (ExtensionException | KubernetesClientException e) {
      if (e instanceof KubernetesClientException failed && ApiFailure.FORBIDDEN.is(failed)) {
        throw new NotPermitted(new ObjectKey(shoot.namespace(), old), failed);
      }
      if (e instanceof KubernetesClientException failed
          && !ApiFailure.isRefusal(failed)
          && !ApiFailure.NOT_FOUND.is(failed)) {
        throw e; // It may work on the next attempt, and should not cost the night.
      }
      String note =
          "Failed to migrate from secretBindingName to credentialsBindingName: "
              + ApiFailure.messageOf(e);
      return decision
          .edited(
              after ->
                  after
                      .withObjectProperty("spec")
                      .put("secretBindingName", old)
                      .remove("credentialsBindingName"))
          .withNotes(
              decision.notes().stream()
                  .map(each -> each.startsWith(".spec.secretBindingName ") ? note : each)
                  .toList());
    }
  }

  private String findOrCreate(ObjectKey old, String proposed) {
    JsonNode source =
        api.get(OLD, old)
            .orElseThrow(() -> new ExtensionException("SecretBinding " + old + " does not exist"))
            .json();
    ObjectNode wanted = Json.object();
    wanted
        .putObject("credentialsRef")
        .put("apiVersion", "v1")
        .put("kind", "Secret")
        .setAll(reference(source.path("secretRef"), old.namespace()));
    wanted.putArray("quotas").addAll(source.path("quotas").valueStream().toList());

    List<AnyObject> existing =
        api.list(Source.all(NEW).in(old.namespace()))
            .sorted(Comparator.comparing(AnyObject::name))
            .toList();
    Optional<AnyObject> named =
        existing.stream().filter(binding -> binding.name().equals(proposed)).findFirst();
    if (named.isPresent() && !matches(named.get(), wanted)) {
      throw new ExtensionException(
          named.get()
              + " exists, but has another Secret or other quotas than SecretBinding "
              + old);
    }
    return named
        .or(() -> existing.stream().filter(binding -> matches(binding, wanted)).findFirst())
        .orElseGet(
            () -> {
              wanted
                  .putObject("metadata")
                  .put("name", proposed)
                  .putObject("labels")
                  .put("credentialsbinding.gardener.cloud/status", "force-migrated");
              wanted.putObject("provider").put("type", source.at("/provider/type").asText());
              return api.create(NEW, old.namespace(), wanted);
            })
        .name();
  }

  private static boolean matches(AnyObject binding, JsonNode wanted) {
    return identity(binding.json(), binding.namespace())
        .equals(identity(wanted, binding.namespace()));
  }

  /** The credentials, and the quotas as a set. */
  private static List<Object> identity(JsonNode binding, String namespace) {
    JsonNode credentials = binding.path("credentialsRef");
    return List.of(
        credentials.path("apiVersion"),
        credentials.path("kind"),
        reference(credentials, namespace),
        binding
            .path("quotas")
            .valueStream()
            .map(quota -> reference(quota, namespace))
            .collect(toSet()));
  }

  private static ObjectNode reference(JsonNode ref, String defaultNamespace) {
    String namespace = ref.path("namespace").asText("");
    return Json.object()
        .put("name", ref.path("name").asText())
        .put("namespace", namespace.isEmpty() ? defaultNamespace : namespace);
  }
}
