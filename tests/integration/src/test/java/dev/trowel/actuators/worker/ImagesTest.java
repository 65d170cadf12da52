package dev.trowel.actuators.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.json.Json;
import dev.trowel.kinds.Worker;
import dev.trowel.testkit.FakeContext;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ImagesTest {
  record Ami(String ami) {}

  record Global(String id, String image) {}

  private static final String BY_REGION =
      """
      regions:
            - {name: elsewhere, ami: wrong}
            - {name: here, ami: arm, architecture: arm64}
            - {name: here, ami: intel}\
      """;
  private static final String BY_FLAVOR =
      """
      capabilityFlavors:
            - {capabilities: {architecture: [amd64], boot: [bios]}, regions: [{name: here, ami: bios}]}
            - {capabilities: {architecture: [amd64], boot: [uefi]}, regions: [{name: here, ami: uefi}]}
            - {capabilities: {architecture: [arm64]}, regions: [{name: here, ami: arm}]}\
      """;

  @Test
  void findsAnImageByRegionAndArchitectureAndStoresItOnce() throws Exception {
    Worker worker = store(context(BY_REGION, "amd64", false), "intel");

    assertThat(worker.json().at("/status/providerStatus"))
        .isEqualTo(
            Json.read(
                """
                {"apiVersion": "acme/v1", "kind": "WorkerStatus",
                 "machineImages": [{"name": "os", "version": "1.0", "ami": "intel", "architecture": "amd64"}]}\
                """,
                JsonNode.class));
    store(context(BY_REGION, "arm64", false), "arm");
  }

  @Test
  void prefersTheFlavorThatTheProfileListsFirst() throws Exception {
    Worker worker = store(context(BY_FLAVOR, "amd64", true), "uefi");

    assertThat(
            worker.json().at("/status/providerStatus/machineImages/0/capabilities/boot/0").asText())
        .isEqualTo("uefi");
  }

  @Test
  void findsADroppedImageInTheStatusAndKeepsOtherFields() throws Exception {
    for (boolean capabilities : List.of(false, true)) {
      FakeContext<Worker> context =
          context("regions: [{name: elsewhere, ami: wrong}]", "amd64", capabilities)
              .patch(
                  """
                  status:
                    providerStatus:
                      groups: [a]
                      machineImages: [{name: os, version: "0.9", ami: unused}, {name: os, version: "1.0", ami: kept}]\
                  """);

      JsonNode status = store(context, "kept").json().at("/status/providerStatus");

      assertThat(status.path("machineImages")).hasSize(1);
      assertThat(status.at("/groups/0").asText()).isEqualTo("a");
    }
  }

  @Test
  void choosesAmongTheOffersOfAnotherLayout() {
    FakeContext<Worker> context = context(BY_REGION, "arm64", false);
    List<?> offers = List.of(new Ami("intel"), Map.of("ami", "own", "architecture", "arm64"));

    assertThat(
            new MachineContext(context.resource(), context)
                .image(context.resource().spec().pools().get(0), Ami.class, offers))
        .isEqualTo(new Ami("own"));
  }

  @Test
  void aRegionThatIsNotListedGetsTheNameThatHoldsEverywhere() {
    String elsewhere = "regions: [{name: elsewhere, id: wrong}]";
    String named = "image: StoneOS\n      ";

    assertThat(global(named + "regions: [{name: here, id: own}]", false).id()).isEqualTo("own");
    for (Global found :
        List.of(
            global(named + elsewhere, false),
            global(named + "regions: [{name: here, id: arm, architecture: arm64}]", false),
            global("capabilityFlavors: [{image: StoneOS, " + elsewhere + "}]", true))) {
      assertThat(found).isEqualTo(new Global(null, "StoneOS"));
    }
    for (String unnamed : List.of(elsewhere, "regions: []")) {
      assertThatThrownBy(() -> global(unnamed, false))
          .hasMessageContaining("could not find machine image");
    }
  }

  private static Global global(String version, boolean capabilities) {
    FakeContext<Worker> context = context(version, "amd64", capabilities);
    return new MachineContext(context.resource(), context)
        .image(context.resource().spec().pools().get(0), Global.class);
  }

  private static Worker store(FakeContext<Worker> context, String expected) throws Exception {
    return context.run(
        (worker, call) -> {
          MachineContext machines = new MachineContext(worker, call);
          for (int zone = 0; zone < 2; zone++) {
            assertThat(machines.image(worker.spec().pools().get(0), Ami.class))
                .isEqualTo(new Ami(expected));
          }
          machines.storeImages();
        });
  }

  private static FakeContext<Worker> context(
      String version, String architecture, boolean capabilities) {
    return FakeContext.of(
            Worker.class,
            "{region: here, pools: [{name: a, machineType: small, architecture: %s, machineImage: {name: os, version: '1.0'}}]}"
                .formatted(architecture))
        .withCluster(
            "spec:\n cloudProfile:\n  spec:\n"
                + """
                machineTypes: [{name: small, capabilities: {architecture: [amd64]}}]
                machineCapabilities: %s
                providerConfig:
                  apiVersion: acme/v1
                  machineImages:
                  - name: os
                    versions:
                    - version: "1.0"
                      %s\
                """
                    .formatted(
                        capabilities
                            ? "[{name: architecture, values: [amd64, arm64]}, {name: boot, values:"
                                + " [uefi, bios]}]"
                            : "[]",
                        version)
                    .indent(3));
  }
}
