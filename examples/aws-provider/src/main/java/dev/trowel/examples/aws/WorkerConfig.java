package dev.trowel.examples.aws;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.trowel.core.FieldError;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.kinds.Worker;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** provider-aws's WorkerConfig. The fields that are plain JSON are {@link Unsupported}. */
@Group(AwsProvider.GROUP)
@Version(AwsProvider.VERSION)
record WorkerConfig(
    Optional<Worker.NodeTemplate> nodeTemplate,
    Optional<Speed> volume,
    List<DataVolume> dataVolumes,
    Optional<Profile> iamInstanceProfile,
    Optional<Metadata> instanceMetadataOptions,
    Optional<JsonNode> cpuOptions,
    Optional<JsonNode> capacityReservation,
    Optional<JsonNode> instanceMarketOptions,
    Optional<JsonNode> placement,
    List<JsonNode> networkInterfaces) {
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

  private static final String AMOUNT = "\\d{1,18}(\\.\\d{1,9})?([mkMGTPE]|[KMGTPE]i|e\\d)?";

  static JsonNode json(Worker.Pool pool) {
    return requireNonNullElse(pool.providerConfig(), Json.object());
  }

  static Map<String, JsonNode> unsupported(String path, Worker.Pool pool) {
    return Unsupported.in(path + ".providerConfig", json(pool));
  }

  Worker.NodeTemplate template() {
    return nodeTemplate.orElse(new Worker.NodeTemplate(Map.of(), Map.of()));
  }

  /** The settings of a data volume, which are empty unless it is listed. */
  DataVolume of(Worker.Volume data) {
    return dataVolumes.stream()
        .filter(it -> it.name().equals(data.name()))
        .findFirst()
        .orElse(new DataVolume("", Optional.empty(), Optional.empty(), Optional.empty()));
  }

  DataVolume ofRoot() {
    return new DataVolume(
        "", volume.flatMap(Speed::iops), volume.flatMap(Speed::throughput), Optional.empty());
  }

  /** What is wrong with the pool at a path. */
  static List<FieldError> findings(String path, Worker.Pool pool) {
    try {
      WorkerConfig config = pool.providerConfig(WorkerConfig.class);
      return Stream.concat(config.ofVolumes(path, pool), config.ofOptions(path)).toList();
    } catch (ExtensionException e) {
      return List.of(FieldError.forbidden(path, String.valueOf(e.getMessage())));
    }
  }

  private Stream<FieldError> ofVolumes(String path, Worker.Pool pool) {
    List<FieldError> findings = new ArrayList<>();
    if (pool.volume() == null) {
      findings.add(FieldError.required(path + ".volume", "give the root volume's type and size"));
    } else {
      checkType(path + ".volume", pool.volume(), ofRoot(), findings);
    }
    List<Worker.Volume> data = pool.dataVolumes();
    if (data.size() > DEVICES.length()) {
      findings.add(FieldError.tooMany(path + ".dataVolumes", data.size(), DEVICES.length()));
    }
    data.forEach(it -> checkType(path + ".dataVolumes[" + it.name() + "]", it, of(it), findings));
    for (DataVolume given : dataVolumes) {
      if (data.stream().noneMatch(it -> given.name().equals(it.name()))) {
        findings.add(FieldError.notFound(path + ".providerConfig.dataVolumes", given.name()));
      }
    }
    return findings.stream();
  }

  private static void checkType(
      String path, Worker.Volume volume, DataVolume settings, List<FieldError> findings) {
    String type = requireNonNullElse(volume.type(), "");
    if (type.isEmpty()) {
      findings.add(FieldError.required(path + ".type", "give a type such as gp3"));
    } else if (type.matches("io[12]") && settings.iops().isEmpty()) {
      findings.add(FieldError.invalid(path + ".type", type, "needs iops in the providerConfig"));
    }
  }

  private Stream<FieldError> ofOptions(String pool) {
    String path = pool + ".providerConfig.";
    String metadata = path + "instanceMetadataOptions.";
    List<String> tokens = List.of("required", "optional");
    return Streams.concat(
        Stream.of(template().capacity(), template().virtualCapacity())
            .flatMap(amounts -> amounts.values().stream().map(String::valueOf))
            .filter(it -> !it.matches(AMOUNT))
            .map(it -> FieldError.invalid(path + "nodeTemplate", it, "must be like 2 or 8Gi")),
        iamInstanceProfile.stream()
            .filter(it -> it.name().isPresent() == it.arn().isPresent())
            .map(it -> FieldError.required(path + "iamInstanceProfile", "give either name or arn")),
        instanceMetadataOptions.flatMap(Metadata::httpTokens).stream()
            .filter(it -> !tokens.contains(it))
            .map(it -> FieldError.unsupported(metadata + "httpTokens", it, tokens)),
        instanceMetadataOptions.flatMap(Metadata::httpPutResponseHopLimit).stream()
            .filter(it -> it < 1 || it > 64)
            .map(
                it -> FieldError.invalid(metadata + "httpPutResponseHopLimit", it, "is not 1-64")));
  }
}
