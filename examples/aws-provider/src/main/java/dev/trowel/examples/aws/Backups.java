package dev.trowel.examples.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trowel.actuators.backup.BackupEntryActuator;
import dev.trowel.core.Actuator;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.kinds.BackupEntry;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.LifecycleRule;
import software.amazon.awssdk.services.s3.model.ListObjectVersionsResponse;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.Tag;

/** A shoot's backups, which are the objects under its prefix in a bucket. */
final class Backups {
  /** A bucket of that name in another region is not the one that was asked for. */
  static final String NO_BUCKET = "NoSuchBucket|PermanentRedirect";

  private static final Tag EXPIRING =
      Tag.builder().key("gc-marked-for-deletion").value("true").build();
  private static final List<LifecycleRule> EXPIRY =
      List.of(
          BucketActuator.rule("GC-forTaggedObjects")
              .filter(only -> only.tag(EXPIRING))
              .expiration(after -> after.days(1))
              .noncurrentVersionExpiration(after -> after.noncurrentDays(1))
              .build(),
          BucketActuator.rule("GC-delete-markers-objects")
              .expiration(what -> what.expiredObjectDeleteMarker(true))
              .build());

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
              Logins.entries(context.secret())
                  .forEach((key, it) -> data.put(key, it.getBytes(UTF_8)));
            });
  }

  /** With all versions. Those that are still immutable are left for S3 to delete when it may. */
  static void deleteAll(S3Client s3, String bucket, String prefix) {
    Iterator<ListObjectVersionsResponse> pages =
        s3.listObjectVersionsPaginator(r -> r.bucket(bucket).prefix(prefix)).iterator();
    Optional<ListObjectVersionsResponse> page = AwsErrors.unless(NO_BUCKET, pages::next);
    while (page.isPresent()) {
      // The next page is asked for by the last version of this one, so that must still exist.
      ListObjectVersionsResponse present = page.get();
      page = pages.hasNext() ? Optional.of(pages.next()) : Optional.empty();
      delete(s3, bucket, present);
    }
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
    boolean locks = !refused.isEmpty() && BucketActuator.lockOf(s3, bucket).isPresent();
    for (S3Error error : refused) {
      if (!locks || !"AccessDenied".equals(error.code())) {
        throw new ExtensionException(
            "cannot delete %s in the bucket %s: %s: %s"
                .formatted(error.key(), bucket, error.code(), error.message()));
      }
    }
    if (locks) {
      BucketActuator.addRules(s3, bucket, EXPIRY);
      for (S3Error it : refused) {
        s3.putObjectTagging(
            r ->
                r.bucket(bucket)
                    .key(it.key())
                    .versionId(it.versionId())
                    .tagging(tags -> tags.tagSet(EXPIRING)));
      }
    }
  }

  private static ObjectIdentifier identifier(String key, String version) {
    return ObjectIdentifier.builder().key(key).versionId(version).build();
  }
}
