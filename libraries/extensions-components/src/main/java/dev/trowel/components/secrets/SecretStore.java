package dev.trowel.components.secrets;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.Source;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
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

/** The Secrets of one identity: listed once, and kept up to date with this pass's own writes. */
final class SecretStore {
  private static final Logger LOG = LoggerFactory.getLogger(SecretStore.class);

  /** Null if nothing is to be stored. */
  private final @Nullable ApiClient client;

  private final String namespace;
  private final Map<String, Stored> known = new HashMap<>();
  private final Supplier<List<Stored>> offered;

  SecretStore(@Nullable ApiClient client, String namespace, Labels identity) {
    this.client = client;
    this.namespace = namespace;
    this.offered = Suppliers.memoize(() -> list(client, namespace, Labels.USE_DATA_FOR));
    list(client, namespace, identity.selector()).forEach(each -> known.put(each.name(), each));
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
      return remember(client.get(Secret.class, draft.key()).orElseThrow(() -> e));
    }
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
    known.values().stream()
        .filter(each -> !kept.contains(each.name()))
        .sorted(Stored.OLDEST_FIRST)
        .toList()
        .forEach(this::delete);
  }

  boolean hasAnyBut(Set<String> kept) {
    return !kept.containsAll(known.keySet());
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

  private static List<Stored> list(@Nullable ApiClient client, String namespace, String selector) {
    if (client == null) {
      return List.of();
    }
    return client
        .list(Source.all(Secret.class).in(namespace).labelled(selector))
        .map(Stored::new)
        .toList();
  }
}
