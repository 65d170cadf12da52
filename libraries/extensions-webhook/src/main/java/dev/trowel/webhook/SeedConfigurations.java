package dev.trowel.webhook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.Access;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.webhook.Registration.Phase;
import dev.trowel.webhook.Webhook.Target;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the configurations of the cluster that calls the server: the seed, or the garden. */
record SeedConfigurations(Registration registration) {
  private static final Logger LOG = LoggerFactory.getLogger(SeedConfigurations.class);

  /** What {@link #write} needs. */
  List<Access> access() {
    List<Access> needed = new ArrayList<>();
    for (Phase phase : Phase.values()) {
      if (isUsed(phase)) {
        needed.add(Access.to(phase.kind, "get", "create", "patch").named(key().name()));
      }
    }
    if (!needed.isEmpty() && !ownerName().isEmpty()) {
      needed.add(Access.to(Kinds.NAMESPACES, "get").in(ownerName()).named(ownerName()));
    }
    return needed;
  }

  /** The CAs that the stored configurations name. */
  Bundle published(ApiClient client) {
    return Stream.of(Phase.values())
        .filter(this::isUsed)
        .flatMap(phase -> client.get(phase.kind, key()).stream())
        .map(stored -> stored.json().at("/webhooks/0/clientConfig/caBundle").asText())
        .map(encoded -> Bundle.parse(Base64.getDecoder().decode(encoded)))
        .reduce(Bundle.EMPTY, Bundle::plus);
  }

  /** Writes those that have entries and are not up to date. */
  void write(ApiClient client, String bundle) {
    Optional<AnyObject> owner = Optional.empty();
    for (Phase phase : Phase.values()) {
      Optional<ObjectNode> wanted = registration.configuration(Target.SEED, phase, bundle);
      if (wanted.isPresent()) {
        owner = owner.or(() -> owner(client));
        Optional<AnyObject> ownedBy = owner;
        client.createOrPatch(phase.kind, key(), stored -> update(stored, wanted.get(), ownedBy));
      }
    }
  }

  /**
   * Deletes those that would have no entries, since they call what nobody serves. One that our
   * namespace does not own may be another instance's.
   */
  void deleteUnused(ApiClient client) {
    for (Phase phase : Phase.values()) {
      if (isUsed(phase) || ownerName().isEmpty()) {
        continue;
      }
      try {
        client.get(phase.kind, key()).filter(this::isOurs).ifPresent(client::deleteUnchanged);
      } catch (KubernetesClientException e) {
        if (e.getCode() == 403) {
          // A chart need not grant anything on a kind that its extension does not use.
          LOG.warn(
              "A {} {} of disabled webhooks, if there is one, stays: {}",
              phase.kind.kind(),
              key(),
              ApiFailure.messageOf(e));
        } else if (!ApiFailure.NOT_FOUND.is(e)) {
          throw e;
        }
      }
    }
  }

  private static void update(ObjectNode stored, ObjectNode wanted, Optional<AnyObject> owner) {
    stored.set("webhooks", wanted.get("webhooks"));
    stored.withObject("/metadata/labels").setAll(wanted.withObject("/metadata/labels"));
    owner.ifPresent(
        namespace ->
            stored
                .withObjectProperty("metadata")
                .putArray("ownerReferences")
                .addObject()
                .put("apiVersion", "v1")
                .put("kind", "Namespace")
                .put("name", namespace.name())
                .put("uid", namespace.uid())
                .put("controller", true)
                .put("blockOwnerDeletion", false));
  }

  private Optional<AnyObject> owner(ApiClient client) {
    if (ownerName().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        client
            .get(Kinds.NAMESPACES, ObjectKey.clusterScoped(ownerName()))
            .orElseThrow(
                () ->
                    new ExtensionException(
                        ("the namespace %s, which is to own the webhook configurations, does not"
                                + " exist at %s; see --webhook-config-owner-namespace")
                            .formatted(ownerName(), client.server()))));
  }

  private boolean isOurs(AnyObject configuration) {
    return configuration.getMetadata().getOwnerReferences().stream()
        .anyMatch(
            owner -> "Namespace".equals(owner.getKind()) && ownerName().equals(owner.getName()));
  }

  private boolean isUsed(Phase phase) {
    return !registration.listedIn(Target.SEED, phase).isEmpty();
  }

  private String ownerName() {
    return registration.settings().ownerNamespace();
  }

  private ObjectKey key() {
    return ObjectKey.clusterScoped(registration.settings().fullName());
  }
}
