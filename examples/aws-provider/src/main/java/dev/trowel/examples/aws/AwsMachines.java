package dev.trowel.examples.aws;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.trowel.actuators.worker.MachineContext;
import dev.trowel.actuators.worker.MachineSpec;
import dev.trowel.actuators.worker.pool.Pools;
import dev.trowel.core.FieldError;
import dev.trowel.core.version.Versions;
import dev.trowel.kinds.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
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
      List<Interface> networkInterfaces,
      boolean srcAndDstChecksEnabled,
      List<Device> blockDevices,
      WorkerConfig.Metadata instanceMetadataOptions,
      Map<String, String> tags) {}

  private record Interface(String subnetID, List<String> securityGroupIDs) {}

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

  static List<FieldError> findings(Worker worker) {
    return worker.spec().pools().stream()
        .flatMap(
            pool ->
                pool
                    .providerConfig(WorkerConfig.class)
                    .findings(
                        "spec.pools[" + pool.name() + "]",
                        pool.volume() != null,
                        pool.dataVolumes().stream().map(AwsMachines::nameOf).toList())
                    .stream())
        .toList();
  }

  static MachineSpec spec(Worker.Pool pool, String zone, MachineContext context) {
    WorkerConfig config = pool.providerConfig(WorkerConfig.class);
    InfrastructureStatus infra = context.infrastructure(InfrastructureStatus.class);
    String subnet =
        InfrastructureStatus.first(
                "subnet for nodes in " + zone,
                infra.subnets(InfrastructureStatus.NODES).filter(it -> zone.equals(it.zone())))
            .id();
    Map<String, String> tags =
        new TreeMap<>(
            Map.of(
                "kubernetes.io/cluster/" + context.technicalId(),
                "1",
                "kubernetes.io/role/node",
                "1"));
    tags.putAll(pool.labels());
    Instance instance =
        new Instance(
            context.image(pool, Image.class).ami(),
            context.worker().spec().region(),
            pool.machineType(),
            Optional.ofNullable(infra.ec2())
                .map(InfrastructureStatus.Ec2::keyName)
                .filter(name -> !name.isEmpty()),
            config
                .iamInstanceProfile()
                .orElseGet(
                    () ->
                        new WorkerConfig.Profile(
                            Optional.of(infra.nodesProfile()), Optional.empty())),
            List.of(new Interface(subnet, List.of(infra.nodesGroup()))),
            false,
            devices(pool, config),
            // Two hops let pods reach the metadata service.
            config
                .instanceMetadataOptions()
                .orElse(new WorkerConfig.Metadata(Optional.of("required"), Optional.of(2))),
            tags);
    context.setStatus("apiVersion", AwsProvider.GROUP + "/" + AwsProvider.VERSION);
    context.setStatus("kind", "WorkerStatus");
    return new MachineSpec(instance)
        .withNodeLabels(
            Map.of("topology.ebs.csi.aws.com/zone", zone, "topology.kubernetes.io/zone", zone))
        .withClassLabels(Map.of("failure-domain.beta.kubernetes.io/zone", zone))
        .withHash(hashed(pool, config))
        .withV1Hash(texts(volumeValues(pool)))
        .withInPlaceHash(texts(volumeValues(pool).limit(1)));
  }

  /** What rolls a pool, as in provider-aws, so that taking over from it rolls none. */
  static List<String> hashed(Worker.Pool pool, WorkerConfig config) {
    boolean byValue =
        pool.kubernetesVersion() != null
            && Versions.compare(pool.kubernetesVersion(), ">=", "1.34");
    return texts(
        Stream.concat(
            volumeValues(pool),
            byValue ? config.values() : Stream.of(Pools.rawProviderConfig(pool))));
  }

  /** The first is that of the root volume. */
  private static Stream<Optional<?>> volumeValues(Worker.Pool pool) {
    return Stream.concat(
        Stream.of(Optional.ofNullable(pool.volume()).map(Worker.Volume::encrypted)),
        pool.dataVolumes().stream()
            .flatMap(
                it ->
                    Stream.of(
                        Optional.of(it.size()),
                        Optional.ofNullable(it.type()),
                        Optional.ofNullable(it.encrypted()))));
  }

  private static List<String> texts(Stream<Optional<?>> values) {
    return values.flatMap(Optional::stream).map(String::valueOf).toList();
  }

  private static List<Device> devices(Worker.Pool pool, WorkerConfig config) {
    List<Device> devices = new ArrayList<>();
    // The driver wants the root named only where there are other devices.
    devices.add(
        new Device(
            pool.dataVolumes().isEmpty() ? Optional.empty() : Optional.of("/root"),
            ebs(
                requireNonNull(pool.volume()),
                Pools.diskSize(pool),
                config
                    .volume()
                    .map(
                        it ->
                            new WorkerConfig.DataVolume(
                                "", it.iops(), it.throughput(), Optional.empty())))));
    for (Worker.Volume volume :
        pool.dataVolumes().stream().sorted(comparing(AwsMachines::nameOf)).toList()) {
      devices.add(
          new Device(
              Optional.of("/dev/sd" + WorkerConfig.DEVICES.charAt(devices.size() - 1)),
              ebs(
                  volume,
                  Pools.diskSize(pool, volume),
                  config.dataVolumes().stream()
                      .filter(it -> it.name().equals(volume.name()))
                      .findFirst())));
    }
    return devices;
  }

  private static Ebs ebs(
      Worker.Volume volume, int gibibytes, Optional<WorkerConfig.DataVolume> options) {
    return new Ebs(
        gibibytes,
        volume.type(),
        requireNonNullElse(volume.encrypted(), true),
        true,
        options.flatMap(WorkerConfig.DataVolume::iops),
        options.flatMap(WorkerConfig.DataVolume::throughput),
        options.flatMap(WorkerConfig.DataVolume::snapshotID));
  }

  private static String nameOf(Worker.Volume volume) {
    return requireNonNullElse(volume.name(), "");
  }
}
