package dev.trowel.actuators.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.kinds.Worker;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class MachineZonesTest extends MachinesFixture {
  private static final String THREE_ZONES = "'minimum': 3, 'zones': ['x', 'y', 'z']";

  /** Nothing that it writes names the zone. */
  private static final Machines BY_SUBNET =
      Machines.of("Acme", (pool, zone, context) -> new MachineSpec(Map.of("subnet", "n-" + zone)));

  @Test
  @Tag("slow")
  void anEditThatLeavesMachinesWithoutTheirZoneIsRefusedAndTouchesNothing() {
    Worker worker = created(BY_SUBNET, THREE_ZONES);
    Set<String> vms = manager.vms();
    int before = seed.requests().size();

    refused(worker, "'zones': []", "zones: Required value");
    refused(worker, "'zones': ['y', 'x', 'z']", name(1) + " has machines in the zone x");
    refused(worker, "'zones': ['x', 'z']", name(2) + " has machines in the zone y");
    refused(worker, "'zones': ['x', 'y', 'w']", name(3) + " has machines in the zone z");

    assertThat(machineWritesAfter(before)).isEmpty();
    reconciled(worker, "'minimum': 4, 'zones': ['x', 'y', 'z', 'w']");
    assertThat(manager.vms()).hasSize(4).containsAll(vms);
  }

  @Test
  void anEmptyZoneCannotBeRemovedFromBeforeOneWithMachines() {
    Worker worker = created(ACME, "'minimum': 0, 'zones': ['x', 'y']");
    manager.autoscale(name(2), 1);

    refused(worker, "'minimum': 0, 'zones': ['y']", name(2) + " has machines in the zone y");
  }

  @Test
  void theZonesOfObjectsFromAnEarlierReleaseOrFromGoAreKnownToo() {
    Worker worker = created(ACME, THREE_ZONES);
    Set<String> vms = manager.vms();
    for (AnyObject machineClass : list(Mcm.CLASSES)) {
      api.writer(machineClass)
          .editJson(json -> json.withObjectProperty("metadata").remove("annotations"));
    }

    refused(worker, "'zones': ['y', 'x', 'z']", name(1) + " has machines in the zone x");

    reconciled(worker, THREE_ZONES);
    assertThat(manager.vms()).isEqualTo(vms);
  }

  @Test
  void theZoneThatAReleaseHasStoredOnAClassIsRead() throws IOException {
    Worker worker = created(BY_SUBNET, "");
    try (InputStream in =
        getClass().getResourceAsStream("/stored/machine-class-annotations-1.json")) {
      JsonNode stored = Json.read(new String(in.readAllBytes(), UTF_8), JsonNode.class);
      api.writer(list(Mcm.CLASSES).get(0))
          .editJson(json -> json.withObjectProperty("metadata").set("annotations", stored));
    }

    refused(worker, "", "has machines in the zone zone-1");
  }

  @Test
  void aZoneInWhichNoVmCouldBeCreatedCanBeReplaced() {
    manager.fail("", "no such machine type here");
    start(ACME);
    Worker worker = seed.create(Worker.class, pools(""));
    awaitError(worker, "no such machine type here");

    seed.requestReconcile(worker, pools("'zones': ['y']"));
    until(() -> list(Mcm.CLASSES).get(0).json().at("/providerSpec/zone").asText().equals("y"));
    manager.release();

    seed.await(worker, "succeed", now -> now.lastOperation().orElseThrow().succeeded());
  }

  @Test
  void aDeletionKeepsTheClassesOfARefusedEdit() {
    Worker worker = created(ACME, "");
    refused(worker, "'zones': ['y']", "has machines in the zone x");
    int before = seed.requests().size();

    seed.deleteAndAwaitGone(worker);

    // A driver may look for the VM in the zone that the class names.
    assertThat(machineWritesAfter(before)).noneMatch(write -> write.body().contains("\"y\""));
  }

  private void refused(Worker worker, String fields, String cause) {
    seed.requestReconcile(worker, pools(fields));
    awaitError(worker, cause);
    assertThat(seed.awaitError(worker).description()).contains("worker pool \"a\": zones: ");
    assertThat(seed.awaitError(worker).codes()).containsExactly(ErrorCode.CONFIGURATION_PROBLEM);
  }
}
