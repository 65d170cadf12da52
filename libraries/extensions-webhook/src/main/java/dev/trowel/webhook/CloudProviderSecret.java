package dev.trowel.webhook;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trowel.components.access.WorkloadIdentity;
import dev.trowel.core.SecretData;
import dev.trowel.core.resource.AnyObject;
import java.util.Base64;
import java.util.Optional;

/**
 * Lets a webhook read and add to a shoot's {@code cloudprovider} Secret while the Secret is being
 * written; see {@link Webhooks#cloudProvider}. Not thread-safe.
 */
public final class CloudProviderSecret {
  /**
   * Adds the keys that a provider derives from the credentials. The gardenlet's writes lack them,
   * so derive them each time. The rules of a {@link Mutator} apply.
   */
  @FunctionalInterface
  public interface Completer {
    /** Changes the Secret. */
    void complete(CloudProviderSecret secret, RequestContext context) throws Exception;
  }

  private final Draft<AnyObject> draft;

  CloudProviderSecret(Draft<AnyObject> draft) {
    this.draft = draft;
  }

  /** Returns the Secret's content, with the changes made so far. */
  public SecretData data() {
    return SecretData.of(draft.object());
  }

  /**
   * Returns the workload identity that the Secret stands for, if any. The token is written later,
   * so do not ask for it.
   */
  public Optional<WorkloadIdentity> workloadIdentity() {
    return WorkloadIdentity.of(data());
  }

  /** Sets a key to a text, as {@link #put(String, byte[])} does. */
  public void put(String key, String text) {
    put(key, text.getBytes(UTF_8));
  }

  /** Sets a key, which must not be a workload identity's {@code token}. */
  public void put(String key, byte[] value) {
    checkArgument(
        !key.equals("token") || workloadIdentity().isEmpty(),
        "the token of a workload identity is written by Gardener alone");
    draft.set(Base64.getEncoder().encodeToString(value), "data", key);
  }
}
