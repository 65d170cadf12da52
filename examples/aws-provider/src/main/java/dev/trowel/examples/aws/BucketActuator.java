package dev.trowel.examples.aws;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.json.Json;
import dev.trowel.kinds.BackupBucket;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import software.amazon.awssdk.regions.PartitionMetadata;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.BucketVersioningStatus;
import software.amazon.awssdk.services.s3.model.ExpirationStatus;
import software.amazon.awssdk.services.s3.model.GetObjectLockConfigurationResponse;
import software.amazon.awssdk.services.s3.model.LifecycleRule;
import software.amazon.awssdk.services.s3.model.ObjectLockConfiguration;
import software.amazon.awssdk.services.s3.model.ObjectLockEnabled;
import software.amazon.awssdk.services.s3.model.ObjectLockRule;

/** A seed's bucket in S3. It is known by its name alone. */
record BucketActuator(Aws aws) implements Actuator<BackupBucket> {
  @Override
  public void reconcile(BackupBucket bucket, Context context) {
    String name = bucket.name();
    try (Session session = aws.signIn(context, bucket.spec().region())) {
      S3Client s3 = session.s3();
      // Unlike HeadBucket, this says why it fails.
      if (!AwsErrors.ran(() -> s3.getBucketVersioning(r -> r.bucket(name)), "NoSuchBucket")) {
        s3.createBucket(r -> r.bucket(name));
      }
      s3.putPublicAccessBlock(
          r ->
              r.bucket(name)
                  .publicAccessBlockConfiguration(
                      block ->
                          block
                              .blockPublicAcls(true)
                              .blockPublicPolicy(true)
                              .ignorePublicAcls(true)
                              .restrictPublicBuckets(true)));
      // An administrator's own rules and policy stay.
      if (rulesOf(s3, name).isEmpty()) {
        LifecycleRule.Builder rule = rule("abort-incomplete-uploads");
        rule.abortIncompleteMultipartUpload(after -> after.daysAfterInitiation(7));
        addRules(s3, name, List.of(rule.build()));
      }
      if (aws.usesTls()
          && !AwsErrors.ran(() -> s3.getBucketPolicy(r -> r.bucket(name)), "NoSuchBucketPolicy")) {
        s3.putBucketPolicy(r -> r.bucket(name).policy(tlsOnly(name, bucket.spec().region())));
      }
      lock(s3, name, context.providerConfig(BackupBucketConfig.class).immutability());
    }
  }

  @Override
  public void delete(BackupBucket bucket, Context context) {
    try (Session session = aws.signIn(context, bucket.spec().region())) {
      Backups.deleteAll(session.s3(), bucket.name(), "");
      AwsErrors.ran(
          () -> session.s3().deleteBucket(r -> r.bucket(bucket.name())), Backups.NO_BUCKET);
    }
  }

  static String tlsOnly(String bucket, String region) {
    String arn = "arn:" + PartitionMetadata.of(Region.of(region)).id() + ":s3:::" + bucket;
    return """
    {"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Principal": "*", "Action": "s3:*",
      "Resource": %s, "Condition": {"Bool": {"aws:SecureTransport": "false"}}}]}
    """
        .formatted(Json.text(List.of(arn, arn + "/*")));
  }

  /** A lifecycle rule for the whole bucket. */
  static LifecycleRule.Builder rule(String id) {
    return LifecycleRule.builder()
        .id(id)
        .status(ExpirationStatus.ENABLED)
        .filter(all -> all.prefix(""));
  }

  /** Adds those whose ids the bucket lacks. */
  static void addRules(S3Client s3, String bucket, List<LifecycleRule> wanted) {
    List<LifecycleRule> rules = new ArrayList<>(rulesOf(s3, bucket));
    List<String> ids = rules.stream().map(it -> String.valueOf(it.id())).toList();
    if (rules.addAll(wanted.stream().filter(it -> !ids.contains(it.id())).toList())) {
      s3.putBucketLifecycleConfiguration(
          r -> r.bucket(bucket).lifecycleConfiguration(lifecycle -> lifecycle.rules(rules)));
    }
  }

  private static List<LifecycleRule> rulesOf(S3Client s3, String bucket) {
    return AwsErrors.unless(
            "NoSuchLifecycleConfiguration",
            () -> s3.getBucketLifecycleConfiguration(r -> r.bucket(bucket)).rules())
        .orElse(List.of());
  }

  static Optional<ObjectLockConfiguration> lockOf(S3Client s3, String bucket) {
    return AwsErrors.unless(
            AwsErrors.ABSENT, () -> s3.getObjectLockConfiguration(r -> r.bucket(bucket)))
        .map(GetObjectLockConfigurationResponse::objectLockConfiguration);
  }

  /** Locking cannot be switched off again, but new objects can go without a retention. */
  private static void lock(
      S3Client s3, String bucket, Optional<BackupBucketConfig.Immutability> config) {
    Optional<ObjectLockRule> wanted =
        config.map(
            lock ->
                ObjectLockRule.builder()
                    .defaultRetention(
                        retention ->
                            retention
                                .mode(lock.mode().toUpperCase(Locale.ROOT))
                                .days((int) lock.retentionPeriod().toDays()))
                    .build());
    Optional<ObjectLockRule> present = lockOf(s3, bucket).map(ObjectLockConfiguration::rule);
    if (!wanted.equals(present)) {
      if (present.isEmpty()) {
        s3.putBucketVersioning(
            r ->
                r.bucket(bucket)
                    .versioningConfiguration(
                        versions -> versions.status(BucketVersioningStatus.ENABLED)));
      }
      s3.putObjectLockConfiguration(
          r ->
              r.bucket(bucket)
                  .objectLockConfiguration(
                      lock ->
                          lock.objectLockEnabled(ObjectLockEnabled.ENABLED)
                              .rule(wanted.orElse(null))));
    }
  }
}
