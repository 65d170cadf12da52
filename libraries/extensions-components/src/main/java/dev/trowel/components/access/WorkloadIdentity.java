package dev.trowel.components.access;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.SecretData;
import dev.trowel.core.Surroundings;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.manifest.Yaml;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.ObjectKey;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * Reads cloud credentials that are a short-lived token. The gardenlet keeps the token in a Secret,
 * and the cloud exchanges it for a login. Immutable; {@link #toString} shows no value.
 */
public final class WorkloadIdentity {
  /** Where pods mount the Secret's key {@code token}, by convention. */
  public static final String TOKEN_PATH = "/var/run/secrets/gardener.cloud/workload-identity/token";

  /** The label of a Secret that makes the gardenlet keep a token in it. */
  public static final String PURPOSE_LABEL = "security.gardener.cloud/purpose";

  private static final String PREFIX = "workloadidentity.security.gardener.cloud/";
  private static final Duration RETRY = Duration.ofSeconds(10);

  private final SecretData secret;

  private WorkloadIdentity(SecretData secret) {
    this.secret = secret;
  }

  /**
   * Returns the identity that a Secret such as {@code cloudprovider} stands for. Empty if it has
   * static credentials. The Secret's purpose label decides, and not its keys.
   */
  public static Optional<WorkloadIdentity> of(SecretData secret) {
    return isMarked(secret.labels()) ? Optional.of(new WorkloadIdentity(secret)) : Optional.empty();
  }

  /** Returns whether a Secret with these labels stands for a workload identity. */
  public static boolean isMarked(Map<String, String> labels) {
    return "workload-identity-token-requestor".equals(labels.get(PURPOSE_LABEL));
  }

  /** Returns the type of the cloud that it is for, such as {@code aws}. */
  public Optional<String> provider() {
    return Optional.ofNullable(secret.labels().get(PREFIX + "provider"));
  }

  /** Returns the WorkloadIdentity object in the garden. */
  public Optional<ObjectKey> source() {
    return annotation("name").map(name -> new ObjectKey(annotation("namespace").orElse(""), name));
  }

  /**
   * Returns the identity's provider config, which has such things as the role to assume. Fields
   * that the class lacks are ignored.
   *
   * @throws ExtensionException if there is none, or it does not fit the class
   */
  public <T> T config(Class<T> type) {
    byte[] yaml = secret.bytes("config");
    String source = secret + ": data.config";
    try {
      JsonNode config = Yaml.object(source, yaml);
      return Json.convert(config, type);
    } catch (ExtensionException e) {
      throw new ExtensionException(source, e, ErrorCode.CONFIGURATION_PROBLEM);
    } catch (IllegalArgumentException e) {
      throw new ExtensionException(e, ErrorCode.CONFIGURATION_PROBLEM);
    }
  }

  /**
   * Reads the present token from the server. Call it for each login and keep no copy: by default a
   * token is replaced after three hours and expires after six. The token is redacted from the
   * call's error.
   *
   * @throws ExtensionException that asks for another attempt, if there is no token yet or the
   *     Secret has ceased to be a workload identity's
   */
  public String token(Surroundings context) {
    return tokenIn(context.readSecret(secret.key()));
  }

  /**
   * Works like {@link #token(Surroundings)}, for a client of the cloud that outlives a call. With
   * this method, the token is not redacted from an error that quotes it.
   */
  public String token(ApiClient seed) {
    return tokenIn(SecretData.read(seed, secret.key()));
  }

  @Override
  public String toString() {
    return "the workload identity in " + secret;
  }

  private String tokenIn(Optional<SecretData> stored) {
    SecretData now = stored.orElseThrow(() -> retry("does not exist"));
    if (of(now).isEmpty()) {
      throw retry("no longer belongs to a workload identity");
    }
    String token = now.keys().contains("token") ? now.text("token") : "";
    if (token.isEmpty()) {
      throw retry("has no data.token yet; the gardenlet writes it");
    }
    return token;
  }

  private Optional<String> annotation(String name) {
    return Optional.ofNullable(secret.annotations().get(PREFIX + name));
  }

  private ExtensionException retry(String problem) {
    return new ExtensionException(secret + " " + problem).retryAfter(RETRY);
  }
}
