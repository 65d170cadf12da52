package dev.trowel.examples.aws;

import dev.trowel.components.access.WorkloadIdentity;
import dev.trowel.core.FieldError;
import dev.trowel.core.SecretData;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.webhook.CloudProviderSecret;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Reads what a login takes. The values go into host names and into a file that AWS's SDKs obey, so
 * each must have its usual form.
 */
final class Logins {
  private static final String KEY_ID = "accessKeyID";
  private static final String SECRET_KEY = "secretAccessKey";
  private static final Pattern KEY = Pattern.compile("\\p{Graph}+");
  private static final Pattern ROLE = Pattern.compile("arn:[a-z-]+:iam::\\d{12}:role/\\p{Graph}+");
  private static final Pattern REGION = Pattern.compile("[a-z]{2,4}(-[a-z]{1,20}){1,3}-\\d{1,2}");

  @Group(AwsProvider.GROUP)
  @Version(AwsProvider.VERSION)
  record WorkloadIdentityConfig(String roleARN) {}

  private Logins() {}

  static String keyId(SecretData secret) {
    return key(secret, KEY_ID);
  }

  static String secretKey(SecretData secret) {
    return key(secret, SECRET_KEY);
  }

  /** Only a DNS Secret may have these names, since etcd and the machine driver know no others. */
  static SecretData withDnsKeys(SecretData secret) {
    if (!secret.keys().contains("AWS_ACCESS_KEY_ID") || secret.keys().contains(KEY_ID)) {
      return secret;
    }
    byte[] id = secret.bytes("AWS_ACCESS_KEY_ID");
    byte[] key = secret.bytes("AWS_SECRET_ACCESS_KEY");
    return SecretData.of(secret.key(), Map.of(KEY_ID, id, SECRET_KEY, key));
  }

  /** What other programs read from a Secret. Unlike us, they do not strip a line break. */
  static Map<String, String> entries(SecretData secret) {
    return WorkloadIdentity.of(secret)
        .map(identity -> Map.of("roleARN", role(identity)))
        .orElseGet(() -> Map.of(KEY_ID, keyId(secret), SECRET_KEY, secretKey(secret)));
  }

  static String role(WorkloadIdentity identity) {
    return checked(
        identity.config(WorkloadIdentityConfig.class).roleARN(),
        ROLE,
        identity + ": roleARN must be like arn:aws:iam::123456789012:role/name");
  }

  static String region(String name) {
    return checked(
        name, REGION, FieldError.invalid("region", name, "must be like eu-west-1").toString());
  }

  /** Adds to the Secret {@code cloudprovider} what the controllers in a control plane read. */
  static void complete(CloudProviderSecret secret, String region) {
    entries(secret.data()).forEach(secret::put);
    String login;
    if (secret.workloadIdentity().isPresent()) {
      String role = role(secret.workloadIdentity().get());
      secret.put("workloadIdentityTokenFile", WorkloadIdentity.TOKEN_PATH);
      login = "web_identity_token_file=" + WorkloadIdentity.TOKEN_PATH + "\nrole_arn=" + role;
    } else {
      login = "aws_access_key_id=" + keyId(secret.data()) + "\n";
      login += "aws_secret_access_key=" + secretKey(secret.data());
    }
    secret.put("credentialsFile", "[default]\n" + login + "\nregion=" + region(region));
  }

  private static String key(SecretData secret, String name) {
    return checked(
        secret.text(name).strip(),
        KEY,
        "Secret %s: %s must be one word".formatted(secret.key(), name));
  }

  private static String checked(String value, Pattern form, String error) {
    if (!form.matcher(value).matches()) {
      throw new ExtensionException(error, ErrorCode.CONFIGURATION_PROBLEM);
    }
    return value;
  }
}
