package dev.trowel.actuators.backup;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.SecretData;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.kinds.BackupEntry;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Map;
import java.util.Optional;

/**
 * The actuator for BackupEntries. A provider only says how to delete backups. The actuator
 * maintains the Secret {@code etcd-backup} in the shoot's namespace, from which etcd learns its
 * bucket and the credentials. For an entry named {@code source-…}, the Secret is {@code
 * source-etcd-backup}. Immutable and thread-safe.
 *
 * <pre>{@code
 * BackupEntryActuator.deletingWith(
 *     (entry, context) -> cloud.deleteAll(entry.spec().bucketName(), entry.backupName() + "/"));
 * }</pre>
 */
public final class BackupEntryActuator implements Actuator<BackupEntry> {

  /** The provider's code that deletes backups. */
  @FunctionalInterface
  public interface Deletion {
    /**
     * Deletes everything under {@link BackupEntry#backupName()} in the entry's bucket. It must
     * succeed if there is nothing, or no bucket.
     */
    void deleteBackups(BackupEntry entry, Context context) throws Exception;
  }

  /** The provider's code that adds to etcd's Secret, such as the region or an endpoint. */
  @FunctionalInterface
  public interface SecretChange {
    /**
     * Changes the values in place.
     *
     * @param data the values of {@code spec.secretRef}, and {@code bucketName}. Of a workload
     *     identity it has only {@code config}; the gardenlet adds the token later.
     */
    void change(BackupEntry entry, Context context, Map<String, byte[]> data) throws Exception;
  }

  private final Deletion deletion;
  private final SecretChange secretChange;

  private BackupEntryActuator(Deletion deletion, SecretChange secretChange) {
    this.deletion = requireNonNull(deletion, "deletion");
    this.secretChange = requireNonNull(secretChange, "secretChange");
  }

  /** Returns an actuator that hands the credentials to etcd as they are. */
  public static BackupEntryActuator deletingWith(Deletion deletion) {
    return new BackupEntryActuator(deletion, (entry, context, data) -> {});
  }

  /**
   * Returns a copy that lets the provider change etcd's Secret. It replaces any earlier {@link
   * SecretChange}.
   */
  @CheckReturnValue
  public BackupEntryActuator changingSecret(SecretChange change) {
    return new BackupEntryActuator(deletion, change);
  }

  /**
   * Writes the Secret. It does nothing if the shoot's namespace is absent or terminating, or if the
   * Secret belongs to a recreated shoot, which has the same name and a new UID.
   */
  @Override
  public void reconcile(BackupEntry entry, Context context) throws Exception {
    Optional<AnyObject> namespace =
        context.seed().get(Kinds.NAMESPACES, ObjectKey.clusterScoped(entry.shootNamespace()));
    if (namespace.isEmpty() || namespace.get().isDeleting()) {
      return;
    }
    EtcdSecret secret = new EtcdSecret(entry);
    SecretData credentials = context.secret();
    Map<String, byte[]> data = secret.data(credentials);
    secretChange.change(entry, context, data);
    context
        .seed()
        .createOrPatch(
            Kinds.SECRETS,
            secret.key(),
            json -> {
              if (!secret.isSuccessors(AnyObject.of(json), namespace.get())) {
                secret.writeInto(json, credentials, data);
              }
            });
  }

  /** Deletes the Secret, unless another entry has written it since, and then the backups. */
  @Override
  public void delete(BackupEntry entry, Context context) throws Exception {
    EtcdSecret secret = new EtcdSecret(entry);
    ApiClient seed = context.seed();
    try {
      // After a conflict the retry looks again, since another entry may have taken it over.
      seed.get(Kinds.SECRETS, secret.key()).filter(secret::isOwn).ifPresent(seed::deleteUnchanged);
    } catch (KubernetesClientException e) {
      if (!ApiFailure.NOT_FOUND.is(e)) {
        throw e;
      }
    }
    deletion.deleteBackups(entry, context);
  }
}
