package dev.trowel.examples.local;

import dev.trowel.actuators.worker.MachineContext;
import dev.trowel.actuators.worker.MachineSpec;
import dev.trowel.actuators.worker.Machines;
import dev.trowel.core.FieldError;
import dev.trowel.examples.local.DirectoryCloud.Machine;
import dev.trowel.kinds.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** All that the provider says about a Worker. */
final class LocalMachines {
  /** What the CloudProfile's {@code providerConfig} has for each version of an image. */
  private record Image(String image) {}

  private LocalMachines() {}

  static Machines actuator() {
    return Machines.of("local", LocalMachines::spec);
  }

  /** The zones of pools that the shoot's network does not reach. */
  static List<FieldError> findings(Worker worker) {
    Map<String, String> subnets =
        worker
            .infrastructureProviderStatus(InfrastructureStatus.class)
            .map(InfrastructureStatus::subnets)
            .orElse(Map.of());
    List<FieldError> findings = new ArrayList<>();
    for (Worker.Pool pool : worker.spec().pools()) {
      for (String zone : pool.zones()) {
        if (!subnets.containsKey(zone)) {
          findings.add(
              FieldError.invalid(
                  "spec.pools[" + pool.name() + "].zones",
                  zone,
                  "the network has no subnet there"));
        }
      }
    }
    return findings;
  }

  private static MachineSpec spec(Worker.Pool pool, String zone, MachineContext context) {
    String network = context.infrastructure(InfrastructureStatus.class).network();
    String image = context.image(pool, Image.class).image();
    return new MachineSpec(new Machine(network, zone, pool.machineType(), image))
        .withNodeLabels(Map.of("topology.kubernetes.io/zone", zone));
  }
}
