package dev.trowel.examples.aws;

import dev.trowel.core.FieldError;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** provider-aws's settings for a bucket. */
@Group(AwsProvider.GROUP)
@Version(AwsProvider.VERSION)
record BackupBucketConfig(Optional<Immutability> immutability) {
  record Immutability(String retentionType, Duration retentionPeriod, String mode) {}

  List<FieldError> findings() {
    String path = "spec.providerConfig.immutability.";
    List<String> modes = List.of("compliance", "governance");
    List<FieldError> findings = new ArrayList<>();
    immutability.ifPresent(
        lock -> {
          if (!lock.retentionType().equals("bucket")) {
            findings.add(
                FieldError.unsupported(
                    path + "retentionType", lock.retentionType(), List.of("bucket")));
          }
          if (!modes.contains(lock.mode())) {
            findings.add(FieldError.unsupported(path + "mode", lock.mode(), modes));
          }
          long days = lock.retentionPeriod().toDays();
          if (days < 1 || days > 36_500 || !Duration.ofDays(days).equals(lock.retentionPeriod())) {
            findings.add(
                FieldError.invalid(
                    path + "retentionPeriod",
                    lock.retentionPeriod().toHours() + "h",
                    "must be a multiple of 24h, up to 100 years"));
          }
        });
    return findings;
  }
}
