package dev.trowel.examples.aws;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.actuators.worker.MachineContext;
import dev.trowel.actuators.worker.MachineSpec;
import dev.trowel.actuators.worker.pool.Pools;
import dev.trowel.core.Context;
import dev.trowel.core.FieldError;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Shoot;
import dev.trowel.kinds.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Describes a pool's machines to the driver machine-controller-manager-provider-aws. */
final class AwsMachines {
  /** An entry of the CloudProfile's {@code regions}. */
  record Image(String ami) {}

  private record Instance(
      String ami,
      String region,
      String machineType,
      Optional<String> keyName,
      WorkerConfig.Profile iam,
      List<JsonNode> networkInterfaces,
      boolean srcAndDstChecksEnabled,
      List<Device> blockDevices,
      WorkerConfig.Metadata instanceMetadataOptions,
      Map<String, String> tags,
      Optional<JsonNode> cpuOptions,
      Optional<JsonNode> capacityReservation,
      Optional<JsonNode> instanceMarketOptions,
      Optional<JsonNode> placement) {}

  private record Device(Optional<String> deviceName, Ebs ebs) {}

  private record Ebs(
      int volumeSize,
      @Nullable String volumeType,
      boolean encrypted,
      boolean deleteOnTermination,
      Optional<Integer> iops,
      Optional<Integer> throughput,
      Optional<String> snapshotID) {}

  private AwsMachines() {}

  static List<FieldError> findings(Worker worker, Context context) {
    List<FieldError> findings = new ArrayList<>();
    for (Worker.Pool pool : worker.spec().pools()) {
      String path = "spec.pools[" + pool.name() + "]";
      findings.addAll(WorkerConfig.findings(path, pool));
      findings.addAll(Unsupported.findings(worker, context, WorkerConfig.unsupported(path, pool)));
    }
    return findings;
  }

  /** Unsupported fields pass unchecked, so that a pool's new machines are like its old ones. */
  static MachineSpec spec(Worker.Pool pool, String zone, MachineContext context) {
    WorkerConfig config = pool.providerConfig(WorkerConfig.class);
    InfrastructureStatus infra = context.infrastructure(InfrastructureStatus.class);
    String subnet =
        InfrastructureStatus.first(
                "subnet for nodes in " + zone,
                infra.subnets(InfrastructureStatus.NODES).filter(it -> zone.equals(it.zone())))
            .id();
    Map<String, String> tags = new TreeMap<>(Map.of("kubernetes.io/role/node", "1"));
    tags.put("kubernetes.io/cluster/" + context.technicalId(), "1");
    tags.putAll(pool.labels());
    Instance instance =
        new Instance(
            context.image(pool, Image.class).ami(),
            context.worker().spec().region(),
            pool.machineType(),
            Optional.ofNullable(infra.ec2())
                .map(InfrastructureStatus.Ec2::keyName)
                .filter(name -> !name.isEmpty()),
            config.iamInstanceProfile().orElseGet(() -> profile(infra)),
            interfaces(config, subnet, infra.nodesGroup()),
            false,
            devices(pool, config),
            // Two hops let pods reach the metadata service.
            config
                .instanceMetadataOptions()
                .orElse(new WorkerConfig.Metadata(Optional.of("required"), Optional.of(2))),
            tags,
            config.cpuOptions(),
            config.capacityReservation(),
            config.instanceMarketOptions(),
            config.placement());
    context.setStatus("apiVersion", AwsProvider.API_VERSION);
    context.setStatus("kind", "WorkerStatus");
    return new MachineSpec(instance)
        .withNodeLabels(
            Map.of("topology.ebs.csi.aws.com/zone", zone, "topology.kubernetes.io/zone", zone))
        .withClassLabels(classLabels(pool, zone))
        .withCapacity(config.template().capacity())
        .withVirtualCapacity(config.template().virtualCapacity())
        .withHash(PoolHash.of(pool))
        .withV1Hash(PoolHash.ofVolumes(pool))
        .withInPlaceHash(PoolHash.inPlace(pool));
  }

  private static WorkerConfig.Profile profile(InfrastructureStatus infra) {
    return new WorkerConfig.Profile(Optional.of(infra.nodesProfile()), Optional.empty());
  }

  private static Map<String, String> classLabels(Worker.Pool pool, String zone) {
    Shoot.Image image = requireNonNull(pool.machineImage());
    return Map.of(
        "failure-domain.beta.kubernetes.io/zone", zone,
        "operatingSystemName", requireNonNull(image.name()),
        "operatingSystemVersion", requireNonNull(image.version()).replace('+', '_'));
  }

  private static List<JsonNode> interfaces(WorkerConfig config, String subnet, String group) {
    ObjectNode usual = Json.object().put("subnetID", subnet);
    usual.putArray("securityGroupIDs").add(group);
    List<JsonNode> all = new ArrayList<>();
    for (JsonNode given : config.networkInterfaces()) {
      ObjectNode each = usual.deepCopy().put("subnetID", given.path("subnetID").asText(subnet));
      each.put("interfaceType", typeOf(given))
          .put("deviceIndex", given.path("deviceIndex").asInt());
      each.put("associatePublicIPAddress", false).put("deleteOnTermination", true);
      each.set("description", given.get("description"));
      int first =
          given.at("/networkCardIndexRange/from").asInt(given.path("networkCardIndex").asInt());
      IntStream.rangeClosed(first, given.at("/networkCardIndexRange/to").asInt(first))
          .limit(256) // No instance has as many cards.
          .forEach(card -> all.add(each.deepCopy().put("networkCardIndex", card)));
    }
    return all.isEmpty() ? List.of(usual) : all;
  }

  static String typeOf(JsonNode networkInterface) {
    String type = networkInterface.path("type").asText("");
    return type.isEmpty() ? "interface" : type;
  }

  private static List<Device> devices(Worker.Pool pool, WorkerConfig config) {
    List<Device> devices = new ArrayList<>();
    // The driver wants the root named only where there are other devices.
    devices.add(
        new Device(
            pool.dataVolumes().isEmpty() ? Optional.empty() : Optional.of("/root"),
            ebs(requireNonNull(pool.volume()), Pools.diskSize(pool), config.ofRoot())));
    for (Worker.Volume volume :
        pool.dataVolumes().stream().sorted(comparing(AwsMachines::nameOf)).toList()) {
      devices.add(
          new Device(
              Optional.of("/dev/sd" + WorkerConfig.DEVICES.charAt(devices.size() - 1)),
              ebs(volume, Pools.diskSize(pool, volume), config.of(volume))));
    }
    return devices;
  }

  private static Ebs ebs(Worker.Volume volume, int gibibytes, WorkerConfig.DataVolume options) {
    return new Ebs(
        gibibytes,
        volume.type(),
        requireNonNullElse(volume.encrypted(), true),
        true,
        options.iops(),
        options.throughput(),
        options.snapshotID());
  }

  private static String nameOf(Worker.Volume volume) {
    return requireNonNullElse(volume.name(), "");
  }
}
