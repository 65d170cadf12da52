package dev.trowel.examples.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.actuators.worker.pool.Pools;
import dev.trowel.core.json.Json;
import dev.trowel.core.version.Versions;
import dev.trowel.kinds.Worker;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What rolls a pool. The values and their order are provider-aws's, so that a swap rolls none. */
final class PoolHash {
  private final List<String> values = new ArrayList<>();

  private PoolHash() {}

  static List<String> inPlace(Worker.Pool pool) {
    return Stream.ofNullable(pool.volume())
        .flatMap(root -> Stream.ofNullable(root.encrypted()).map(String::valueOf))
        .toList();
  }

  static List<String> ofVolumes(Worker.Pool pool) {
    PoolHash hash = new PoolHash();
    hash.values.addAll(inPlace(pool));
    pool.dataVolumes().forEach(it -> hash.add(Json.tree(it), "size", "type", "encrypted"));
    return hash.values;
  }

  static List<String> of(Worker.Pool pool) {
    PoolHash hash = new PoolHash();
    hash.values.addAll(ofVolumes(pool));
    String version = pool.kubernetesVersion();
    if (version != null && Versions.compare(version, ">=", "1.34")) {
      new TreeMap<>(pool.providerConfig(WorkerConfig.class).template().capacity())
          .forEach(
              (name, it) ->
                  hash.values.add(
                      name + "=" + it.getNumericalAmount().setScale(0, RoundingMode.CEILING)));
      hash.addFields(WorkerConfig.json(pool));
    } else {
      Pools.rawProviderConfig(withoutVirtualCapacity(pool)).ifPresent(hash.values::add);
    }
    return hash.values;
  }

  private void addFields(JsonNode config) {
    add(config.path("volume"), "iops", "throughput");
    config.path("dataVolumes").forEach(it -> add(it, "name", "iops", "throughput", "snapshotID"));
    add(config.path("iamInstanceProfile"), "name", "arn");
    add(config.path("instanceMetadataOptions"), "httpTokens", "httpPutResponseHopLimit");
    add(config.path("cpuOptions"), "coreCount", "threadsPerCore");
    for (String part : List.of("Preference", "Id", "ResourceGroupArn")) {
      add(config.path("capacityReservation"), "capacityReservation" + part);
    }
    add(config.path("instanceMarketOptions"), "marketType");
    for (JsonNode card : config.path("networkInterfaces")) {
      values.add(AwsMachines.typeOf(card));
      values.add(card.path("deviceIndex").asText("0"));
      add(card, "networkCardIndex", "networkCardIndexRange/from", "networkCardIndexRange/to");
      add(card, "subnetID");
    }
    add(config.path("placement"), "groupId", "tenancy", "hostId", "partitionNumber", "affinity");
  }

  private void add(JsonNode object, String... fields) {
    Stream.of(fields)
        .map(field -> object.at("/" + field))
        .filter(value -> value.isValueNode() && !value.isNull())
        .forEach(value -> values.add(value.asText()));
  }

  /** Running nodes get their virtual capacity, so it must roll none. */
  private static Worker.Pool withoutVirtualCapacity(Worker.Pool pool) {
    JsonNode config = WorkerConfig.json(pool).deepCopy();
    if (!config.at("/nodeTemplate/virtualCapacity").isObject()) {
      return pool;
    }
    if (config.withObjectProperty("nodeTemplate").without("virtualCapacity").isEmpty()) {
      ((ObjectNode) config).remove("nodeTemplate");
    }
    return Json.convert(Map.of("providerConfig", config), Worker.Pool.class);
  }
}
