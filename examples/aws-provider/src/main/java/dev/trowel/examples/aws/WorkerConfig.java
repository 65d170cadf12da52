package dev.trowel.examples.aws;

import com.google.common.collect.Streams;
import dev.trowel.core.FieldError;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The fields of provider-aws's WorkerConfig that are served. Others do not decode. */
@Group(AwsProvider.GROUP)
@Version(AwsProvider.VERSION)
record WorkerConfig(
    Optional<Speed> volume,
    List<DataVolume> dataVolumes,
    Optional<Profile> iamInstanceProfile,
    Optional<Metadata> instanceMetadataOptions) {
  record Speed(Optional<Integer> iops, Optional<Integer> throughput) {}

  record DataVolume(
      String name,
      Optional<Integer> iops,
      Optional<Integer> throughput,
      Optional<String> snapshotID) {}

  record Profile(Optional<String> name, Optional<String> arn) {}

  record Metadata(Optional<String> httpTokens, Optional<Integer> httpPutResponseHopLimit) {}

  /** The letters of the devices {@code /dev/sd…} that data volumes get. */
  static final String DEVICES = "fghijklmnop";

  /** What is wrong with the pool at a path, given its volumes. */
  List<FieldError> findings(String pool, boolean hasVolume, List<String> volumeNames) {
    String path = pool + ".providerConfig.";
    List<String> tokens = List.of("required", "optional");
    List<FieldError> findings = new ArrayList<>();
    if (!hasVolume) {
      findings.add(FieldError.required(pool + ".volume", "give the size of the root volume"));
    }
    if (volumeNames.size() > DEVICES.length()) {
      findings.add(FieldError.tooMany(pool + ".dataVolumes", volumeNames.size(), DEVICES.length()));
    }
    dataVolumes.stream()
        .filter(it -> !volumeNames.contains(it.name()))
        .forEach(it -> findings.add(FieldError.notFound(path + "dataVolumes[].name", it.name())));
    iamInstanceProfile
        .filter(it -> it.name().isPresent() == it.arn().isPresent())
        .ifPresent(
            it ->
                findings.add(
                    FieldError.required(path + "iamInstanceProfile", "give either name or arn")));
    instanceMetadataOptions
        .flatMap(Metadata::httpTokens)
        .filter(it -> !tokens.contains(it))
        .ifPresent(
            it ->
                findings.add(
                    FieldError.unsupported(
                        path + "instanceMetadataOptions.httpTokens", it, tokens)));
    instanceMetadataOptions
        .flatMap(Metadata::httpPutResponseHopLimit)
        .filter(it -> it < 1 || it > 64)
        .ifPresent(
            it ->
                findings.add(
                    FieldError.invalid(
                        path + "instanceMetadataOptions.httpPutResponseHopLimit",
                        it,
                        "must be from 1 to 64")));
    return findings;
  }

  /** All values that are set, in the order in which provider-aws hashes them. */
  Stream<Optional<?>> values() {
    return Streams.concat(
        volume.stream().flatMap(it -> Stream.of(it.iops(), it.throughput())),
        dataVolumes.stream()
            .flatMap(
                it ->
                    Stream.of(Optional.of(it.name()), it.iops(), it.throughput(), it.snapshotID())),
        iamInstanceProfile.stream().flatMap(it -> Stream.of(it.name(), it.arn())),
        instanceMetadataOptions.stream()
            .flatMap(it -> Stream.of(it.httpTokens(), it.httpPutResponseHopLimit())));
  }
}
