package dev.trowel.components.managed;

import com.google.common.base.Strings;
import dev.trowel.components.checksum.Unique;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.ObjectGoneException;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes the Secrets that hold the manifests of a namespace's ManagedResources. */
record PayloadSecrets(ApiClient client, String namespace) {
  /** What follows this are the words of an admission webhook or policy, which has seen the data. */
  private static final Pattern DENIAL = Pattern.compile("denied (the )?request");

  /** Stores a Secret that is probably new. */
  void add(Secret wanted) {
    try {
      create(wanted);
    } catch (KubernetesClientException e) {
      if (!ApiFailure.CONFLICT.is(e)) {
        throw e;
      }
      ensure(wanted);
    }
  }

  /** Stores a Secret that is probably there. */
  void ensure(Secret wanted) {
    Optional<Secret> present = find(wanted.getMetadata().getName());
    if (present.isPresent() && present.get().getData().equals(wanted.getData())) {
      label(present.get());
      return;
    }
    // The name does not cover the keys, and an immutable Secret cannot be updated.
    present.ifPresent(client::delete);
    try {
      create(wanted);
    } catch (KubernetesClientException e) {
      boolean storedMeanwhile =
          ApiFailure.CONFLICT.is(e)
              && find(wanted.getMetadata().getName())
                  .filter(winner -> winner.getData().equals(wanted.getData()))
                  .isPresent();
      if (!storedMeanwhile) {
        throw e;
      }
    }
  }

  /** Leaves a Secret to the garbage collector, which takes it once nothing refers to it. */
  void release(String name) {
    try {
      find(name).ifPresent(this::label);
    } catch (ObjectGoneException e) {
      // Then there is nothing to collect.
    }
  }

  void delete(String name) {
    client.delete(
        new SecretBuilder()
            .withNewMetadata()
            .withNamespace(namespace)
            .withName(name)
            .endMetadata()
            .build());
  }

  /** Deletes a Secret that is probably absent, in which case nothing is written. */
  void deleteIfPresent(String name) {
    find(name).ifPresent(client::delete);
  }

  private void create(Secret secret) {
    try {
      client.create(secret);
    } catch (KubernetesClientException e) {
      String message = Strings.nullToEmpty(e.getMessage());
      Matcher denial = DENIAL.matcher(message);
      throw denial.find()
          ? new KubernetesClientException(
              message.substring(0, denial.end())
                  + " (its reason is left out, since it may quote the Secret)",
              e.getCode(),
              null)
          : e;
    }
  }

  private Optional<Secret> find(String name) {
    return client.get(Secret.class, new ObjectKey(namespace, name));
  }

  private void label(Secret secret) {
    client
        .writer(secret)
        .editJson(json -> json.withObject("/metadata/labels").put(Unique.LABEL, "true"));
  }
}
