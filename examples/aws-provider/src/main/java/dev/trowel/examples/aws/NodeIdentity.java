package dev.trowel.examples.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import dev.trowel.core.json.Json;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.ec2.model.ImportKeyPairRequest;
import software.amazon.awssdk.services.ec2.model.KeyPairInfo;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.InstanceProfile;
import software.amazon.awssdk.services.iam.model.Role;

/**
 * What nodes are known by: their IAM role and instance profile, and their SSH key. These are found
 * by their names, since the policy that Gardener's users grant allows no tags in IAM.
 */
record NodeIdentity(Owned owned, InfrastructureState state) {
  private static final List<String> PULL_IMAGES =
      List.of(
          "ecr:GetAuthorizationToken",
          "ecr:BatchCheckLayerAvailability",
          "ecr:GetDownloadUrlForLayer",
          "ecr:GetRepositoryPolicy",
          "ecr:DescribeRepositories",
          "ecr:ListImages",
          "ecr:BatchGetImage");

  void ensureRole(String region, boolean pullsFromEcr) {
    IamClient iam = owned.session().iam();
    Stream.of("IAMRoleName", "IAMRolePolicyName", InfrastructureState.PROFILE)
        .forEach(key -> state.put(key, name()));
    Map<String, String> ec2 =
        Map.of("Service", "ec2.amazonaws.com" + (region.startsWith("cn-") ? ".cn" : ""));
    String trust =
        policy(List.of(Map.of("Effect", "Allow", "Action", "sts:AssumeRole", "Principal", ec2)))
            .toString();
    Role role =
        role()
            .orElseGet(
                () ->
                    iam.createRole(r -> r.roleName(name()).assumeRolePolicyDocument(trust)).role());
    state.put(InfrastructureState.ROLE_ARN, role.arn());

    List<Object> statements = new ArrayList<>(List.of(allow(List.of("ec2:DescribeInstances"))));
    if (pullsFromEcr) {
      statements.add(allow(PULL_IMAGES));
    }
    JsonNode wanted = policy(statements);
    if (AwsErrors.unless(
            AwsErrors.ABSENT, () -> iam.getRolePolicy(r -> r.roleName(name()).policyName(name())))
        .map(found -> Json.read(URLDecoder.decode(found.policyDocument(), UTF_8), JsonNode.class))
        .filter(wanted::equals)
        .isEmpty()) {
      iam.putRolePolicy(
          r -> r.roleName(name()).policyName(name()).policyDocument(wanted.toString()));
    }

    InstanceProfile profile =
        profile()
            .orElseGet(
                () ->
                    iam.createInstanceProfile(r -> r.instanceProfileName(name()))
                        .instanceProfile());
    if (profile.roles().isEmpty()) {
      iam.addRoleToInstanceProfile(r -> r.instanceProfileName(name()).roleName(name()));
    }
  }

  void deleteRole() {
    IamClient iam = owned.session().iam();
    Optional<InstanceProfile> profile = profile();
    if (profile.isPresent()) {
      if (!profile.get().roles().isEmpty()) {
        iam.removeRoleFromInstanceProfile(r -> r.instanceProfileName(name()).roleName(name()));
      }
      iam.deleteInstanceProfile(r -> r.instanceProfileName(name()));
    }
    if (role().isPresent()) {
      AwsErrors.ran(
          () -> iam.deleteRolePolicy(r -> r.roleName(name()).policyName(name())), AwsErrors.ABSENT);
      iam.deleteRole(r -> r.roleName(name()));
    }
  }

  /** A shoot without SSH access has an empty key, and gets no key pair. */
  @SuppressWarnings("deprecation") // provider-aws imports the key anew unless it finds this MD5.
  void ensureKeyPair(String publicKey) {
    String name = owned.shoot() + "-ssh-publickey";
    Optional<KeyPairInfo> present =
        owned.where(Ec2Kind.KEY_PAIR, "key-name", name).stream().findFirst();
    Optional<String> fingerprint =
        present
            .filter(it -> bare(it.publicKey()).equals(bare(publicKey)))
            .map(KeyPairInfo::keyFingerprint);
    if (present.isPresent() && (fingerprint.isEmpty() || publicKey.isBlank())) {
      owned.ec2().deleteKeyPair(r -> r.keyName(name));
    }
    if (publicKey.isBlank()) {
      state.data().keySet().removeIf(key -> key.startsWith(InfrastructureState.KEY_PAIR));
      return;
    }
    ImportKeyPairRequest request =
        ImportKeyPairRequest.builder()
            .keyName(name)
            .publicKeyMaterial(SdkBytes.fromUtf8String(publicKey))
            .tagSpecifications(owned.tags(Ec2Kind.KEY_PAIR, owned.shoot(), Map.of()))
            .build();
    state.put(InfrastructureState.KEY_PAIR, name);
    state.put(
        "KeyPairFingerprint",
        fingerprint.orElseGet(() -> owned.ec2().importKeyPair(request).keyFingerprint()));
    state.put("KeyPairSpecFingerprint", Hashing.md5().hashString(publicKey, UTF_8).toString());
  }

  /** That of the role, its policy and the profile. */
  private String name() {
    return owned.shoot() + "-nodes";
  }

  /** Without the comment, which AWS replaces. */
  private static List<String> bare(@Nullable String publicKey) {
    return Stream.of(requireNonNullElse(publicKey, "").strip().split("\\s+")).limit(2).toList();
  }

  private Optional<Role> role() {
    return AwsErrors.unless(
        AwsErrors.ABSENT, () -> owned.session().iam().getRole(r -> r.roleName(name())).role());
  }

  private Optional<InstanceProfile> profile() {
    IamClient iam = owned.session().iam();
    return AwsErrors.unless(
        AwsErrors.ABSENT,
        () -> iam.getInstanceProfile(r -> r.instanceProfileName(name())).instanceProfile());
  }

  private static Map<String, Object> allow(List<String> actions) {
    return Map.of("Effect", "Allow", "Action", actions, "Resource", List.of("*"));
  }

  private static JsonNode policy(List<Object> statements) {
    return Json.object().put("Version", "2012-10-17").set("Statement", Json.tree(statements));
  }
}
