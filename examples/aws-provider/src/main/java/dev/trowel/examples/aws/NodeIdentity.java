package dev.trowel.examples.aws;

import static java.util.Objects.requireNonNullElse;

import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.InstanceProfile;
import software.amazon.awssdk.services.iam.model.Role;
import software.amazon.awssdk.services.iam.model.Tag;

/** What nodes are known by: their IAM role and instance profile, and their SSH key. */
record NodeIdentity(Owned owned) {
  private static final List<String> PULL_IMAGES =
      List.of(
          "ecr:BatchCheckLayerAvailability",
          "ecr:BatchGetImage",
          "ecr:DescribeRepositories",
          "ecr:GetAuthorizationToken",
          "ecr:GetDownloadUrlForLayer",
          "ecr:GetRepositoryPolicy",
          "ecr:ListImages");

  /** That of the role, its policy and the profile. */
  String name() {
    return owned.shoot() + "-nodes";
  }

  /** Returns the role's ARN. */
  String ensureRole(String region, boolean pullsFromEcr) {
    IamClient iam = owned.session().iam();
    Tag mark = Tag.builder().key(owned.tagKey()).value("owned").build();
    String trust =
        policy(
            Map.of(
                "Action",
                "sts:AssumeRole",
                "Principal",
                Map.of(
                    "Service",
                    region.startsWith("cn-") ? "ec2.amazonaws.com.cn" : "ec2.amazonaws.com")));
    Role role =
        role()
            .orElseGet(
                () ->
                    iam
                        .createRole(
                            r -> r.roleName(name()).assumeRolePolicyDocument(trust).tags(mark))
                        .role()
                        .toBuilder()
                        .tags(mark)
                        .build());
    requireOwn("role", role.tags());
    List<String> actions =
        Stream.concat(
                Stream.of("ec2:DescribeInstances"),
                pullsFromEcr ? PULL_IMAGES.stream() : Stream.empty())
            .toList();
    iam.putRolePolicy(
        r ->
            r.roleName(name())
                .policyName(name())
                .policyDocument(policy(Map.of("Action", actions, "Resource", "*"))));

    InstanceProfile profile =
        profile()
            .orElseGet(
                () ->
                    iam
                        .createInstanceProfile(r -> r.instanceProfileName(name()).tags(mark))
                        .instanceProfile()
                        .toBuilder()
                        .tags(mark)
                        .build());
    requireOwn("instance profile", profile.tags());
    if (profile.roles().isEmpty()) {
      iam.addRoleToInstanceProfile(r -> r.instanceProfileName(name()).roleName(name()));
    }
    return role.arn();
  }

  void deleteRole() {
    IamClient iam = owned.session().iam();
    profile()
        .filter(profile -> isOwn(profile.tags()))
        .ifPresent(
            profile -> {
              profile
                  .roles()
                  .forEach(
                      role ->
                          iam.removeRoleFromInstanceProfile(
                              r -> r.instanceProfileName(name()).roleName(role.roleName())));
              iam.deleteInstanceProfile(r -> r.instanceProfileName(name()));
            });
    if (role().filter(role -> isOwn(role.tags())).isPresent()) {
      AwsErrors.ran(
          () -> iam.deleteRolePolicy(r -> r.roleName(name()).policyName(name())), AwsErrors.ABSENT);
      iam.deleteRole(r -> r.roleName(name()));
    }
  }

  /** Returns its name, which is empty for a shoot without SSH access. */
  String ensureKeyPair(String publicKey) {
    String name = owned.shoot() + "-ssh-publickey";
    if (publicKey.isBlank()) {
      deleteKeyPair();
      return "";
    }
    if (owned.all(Ec2Kind.KEY_PAIR).stream()
        .noneMatch(pair -> bare(pair.publicKey()).equals(bare(publicKey)))) {
      deleteKeyPair();
      owned
          .ec2()
          .importKeyPair(
              r ->
                  r.keyName(name)
                      .publicKeyMaterial(SdkBytes.fromUtf8String(publicKey))
                      .tagSpecifications(owned.tags(Ec2Kind.KEY_PAIR, owned.shoot(), Map.of())));
    }
    return name;
  }

  void deleteKeyPair() {
    owned
        .all(Ec2Kind.KEY_PAIR)
        .forEach(pair -> owned.ec2().deleteKeyPair(r -> r.keyName(pair.keyName())));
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
    return AwsErrors.unless(
        AwsErrors.ABSENT,
        () ->
            owned
                .session()
                .iam()
                .getInstanceProfile(r -> r.instanceProfileName(name()))
                .instanceProfile());
  }

  private boolean isOwn(List<Tag> tags) {
    return tags.stream().anyMatch(tag -> owned.isMark(tag.key(), tag.value()));
  }

  private void requireOwn(String kind, List<Tag> tags) {
    if (!isOwn(tags)) {
      throw new ExtensionException(
          "the IAM %s %s exists, but not for this shoot; to hand it over, give it the tag %s=owned"
              .formatted(kind, name(), owned.tagKey()),
          ErrorCode.CONFIGURATION_PROBLEM);
    }
  }

  private static String policy(Map<String, Object> allowed) {
    Map<String, Object> statement = new TreeMap<>(allowed);
    statement.put("Effect", "Allow");
    return Json.text(
        Json.object().put("Version", "2012-10-17").set("Statement", Json.tree(List.of(statement))));
  }
}
