package dev.trowel.components.secrets;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.components.internal.Owner;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.Source;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The Secrets of one identity: listed once, and kept up to date with this reconcile's own writes.
 */
final class SecretStore {
  private static final Logger LOG = LoggerFactory.getLogger(SecretStore.class);

  /** Null if nothing is to be stored. */
  private final @Nullable ApiClient client;

  private final String namespace;
  private final Map<String, Stored> known = new HashMap<>();
  private final Supplier<List<Stored>> offered;
  private final Labels identity;

  /** The declaration that the Secrets are kept for, if there is one. */
  private final @Nullable Owner owner;

  /** Secrets that another declaration keeps under the same identity. They are never touched. */
  private final List<Stored> foreign = new ArrayList<>();

  SecretStore(
      @Nullable ApiClient client, String namespace, Labels identity, @Nullable Owner owner) {
    this.client = client;
    this.namespace = namespace;
    this.identity = identity;
    this.owner = owner;
    this.offered = Suppliers.memoize(() -> list(Labels.USE_DATA_FOR));
    for (Stored each : list(identity.selector())) {
      if (isForeign(each)) {
        foreign.add(each);
      } else {
        known.put(each.name(), each);
      }
    }
  }

  /** Raises an {@link ExtensionException} if another declaration uses the identity. */
  void requireUnshared() {
    if (!foreign.isEmpty()) {
      throw Owner.clash(
          "The secrets manager's identity " + identity.get(Labels.IDENTITY),
          foreign.get(0).labels().values());
    }
  }

  /** The Secrets with a configured name, newest first. */
  List<Stored> named(String name) {
    return known.values().stream()
        .filter(each -> each.labels().get(Labels.NAME).equals(name))
        .sorted(Stored.OLDEST_FIRST.reversed())
        .toList();
  }

  boolean hasCertificateOf(Stored ca) {
    String checksum = ca.labels().signedBy(ca.data()).get(Labels.SIGNER);
    return known.values().stream()
        .anyMatch(each -> each.labels().get(Labels.SIGNER).equals(checksum));
  }

  Optional<Stored> get(String secretName) {
    return Optional.ofNullable(known.get(secretName));
  }

  /** The Secret whose data an operator wants to be used for a configured name. */
  Optional<Stored> offeredFor(String name) {
    List<Stored> offers =
        offered.get().stream()
            .filter(each -> each.labels().get(Labels.USE_DATA_FOR).equals(name))
            .toList();
    if (offers.size() > 1) {
      throw new ExtensionException(
          "%s all have the label %s=%s; leave it on one"
              .formatted(offers, Labels.USE_DATA_FOR, name));
    }
    return offers.stream().findFirst();
  }

  /** A Secret that is not on the server yet. */
  Stored draft(Labels labels, Map<String, byte[]> data) {
    boolean tls = data.containsKey(KeyedChain.CERTIFICATE) && data.containsKey(KeyedChain.KEY);
    return new Stored(
        new SecretBuilder()
            .withNewMetadata()
            .withNamespace(namespace)
            .withName(labels.secretName())
            .withLabels(labels.values())
            .endMetadata()
            .withType(tls ? "kubernetes.io/tls" : "Opaque")
            .withImmutable(true)
            .withData(Maps.transformValues(data, Base64.getEncoder()::encodeToString))
            .build());
  }

  /** Creates a Secret. If another writer was faster, the result is that writer's. */
  Stored create(Labels labels, Map<String, byte[]> data) {
    Stored draft = draft(labels, data);
    if (client == null) {
      return remember(draft.secret);
    }
    try {
      Stored created = remember(client.create(draft.secret));
      LOG.info("Created {}", created);
      return created;
    } catch (KubernetesClientException e) {
      if (!ApiFailure.CONFLICT.is(e)) {
        throw e;
      }
      Secret winner = client.get(Secret.class, draft.key()).orElseThrow(() -> e);
      requireAdoptable(new Stored(winner));
      return remember(winner);
    }
  }

  /** The identity is not part of a Secret's name, so two identities can arrive at the same one. */
  private void requireAdoptable(Stored winner) {
    String theirs = winner.labels().get(Labels.IDENTITY);
    String ours = identity.get(Labels.IDENTITY);
    boolean identityChanged = owner != null && owner.owns(winner.labels().values());
    if (!theirs.isEmpty() && !theirs.equals(ours) && !identityChanged) {
      throw new ExtensionException(
          "%s belongs to the secrets manager %s, so %s cannot use it; choose another name than %s"
              .formatted(winner, theirs, ours, winner.labels().get(Labels.NAME)));
    }
  }

  private boolean isForeign(Stored stored) {
    return owner != null && owner.isForeign(stored.labels().values());
  }

  /** Makes a Secret immutable and gives it exactly these labels, unless it is so already. */
  void label(Stored stored, Labels labels) {
    if (client == null) {
      return;
    }
    if (!stored.labels().equals(labels) || !Boolean.TRUE.equals(stored.secret.getImmutable())) {
      remember(
          client
              .writer(stored.secret)
              .editJson(
                  json ->
                      json.put("immutable", true)
                          .withObjectProperty("metadata")
                          .set("labels", Json.tree(labels.values()))));
    }
  }

  /** Oldest first: after a crash halfway, a long retired CA must not pass for the previous one. */
  void deleteAllBut(Set<String> kept) {
    allBut(kept).stream().sorted(Stored.OLDEST_FIRST).forEach(this::delete);
  }

  List<Stored> allBut(Set<String> kept) {
    return known.values().stream().filter(each -> !kept.contains(each.name())).toList();
  }

  void delete(Stored stored) {
    if (client != null) {
      client.delete(stored.secret);
    }
    known.remove(stored.name());
    LOG.info("Deleted {}", stored);
  }

  @CanIgnoreReturnValue
  private Stored remember(Secret secret) {
    Stored stored = new Stored(secret);
    known.put(stored.name(), stored);
    return stored;
  }

  private List<Stored> list(String selector) {
    if (client == null) {
      return List.of();
    }
    return client
        .list(Source.all(Secret.class).in(namespace).labelled(selector))
        .map(Stored::new)
        .toList();
  }
}
