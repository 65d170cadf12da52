package dev.trowel.examples.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trowel.actuators.backup.BackupEntryActuator;
import dev.trowel.components.access.WorkloadIdentity;
import dev.trowel.core.Actuator;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.kinds.BackupEntry;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ListObjectVersionsResponse;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;

/** A shoot's backups, which are the objects under its prefix in a bucket. */
final class Backups {
  private Backups() {}

  static Actuator<BackupEntry> entryActuator(Aws aws) {
    return BackupEntryActuator.deletingWith(
            (entry, context) -> {
              try (Session session = aws.signIn(context, entry.spec().region())) {
                deleteAll(session.s3(), entry.spec().bucketName(), entry.backupName() + "/");
              }
            })
        .changingSecret(
            (entry, context, data) -> {
              data.put("region", entry.spec().region().getBytes(UTF_8));
              WorkloadIdentity.of(context.secret())
                  .ifPresent(
                      identity -> data.put("roleARN", Logins.role(identity).getBytes(UTF_8)));
            });
  }

  /** With all versions. Fails if one is refused, as while it is immutable. */
  static void deleteAll(S3Client s3, String bucket, String prefix) {
    Optional<ListObjectVersionsResponse> page;
    do {
      page =
          AwsErrors.unless(
              "NoSuchBucket", () -> s3.listObjectVersions(r -> r.bucket(bucket).prefix(prefix)));
      page.ifPresent(first -> delete(s3, bucket, first));
    } while (page.map(ListObjectVersionsResponse::isTruncated).orElse(false));
  }

  private static void delete(S3Client s3, String bucket, ListObjectVersionsResponse page) {
    List<ObjectIdentifier> objects =
        Stream.concat(
                page.versions().stream().map(it -> identifier(it.key(), it.versionId())),
                page.deleteMarkers().stream().map(it -> identifier(it.key(), it.versionId())))
            .toList();
    List<S3Error> refused =
        objects.isEmpty()
            ? List.of()
            : s3.deleteObjects(
                    r -> r.bucket(bucket).delete(batch -> batch.objects(objects).quiet(true)))
                .errors();
    if (!refused.isEmpty()) {
      S3Error first = refused.get(0);
      throw new ExtensionException(
          "cannot delete %s in the bucket %s, which may still be immutable: %s: %s"
              .formatted(first.key(), bucket, first.code(), first.message()));
    }
  }

  private static ObjectIdentifier identifier(String key, String version) {
    return ObjectIdentifier.builder().key(key).versionId(version).build();
  }
}
