package dev.trowel.actuators.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.kinds.Bastion;
import dev.trowel.testkit.FakeContext;
import org.junit.jupiter.api.Test;

class BastionMachineTest {
  record Image(String id) {}

  @Test
  void theSmallestUsableTypeWithAnImageGetsItsNewestSupportedVersion() {
    assertThat(chosen("{}", "north")).isEqualTo(new BastionMachine<>("small", new Image("ten")));
    assertThat(chosen("{}", "south")).isEqualTo(new BastionMachine<>("tiny-arm", new Image("arm")));
  }

  @Test
  void theProfilesChoiceWins() {
    assertThat(
            chosen(
                "{machineType: {name: large}, machineImage: {name: os, version: 1.9.0}}", "north"))
        .isEqualTo(new BastionMachine<>("large", new Image("nine")));
    assertThatThrownBy(() -> chosen("{machineImage: {name: other}}", "north"))
        .hasMessageContainingAll("spec.bastion", "north");
  }

  private static BastionMachine<Image> chosen(String bastion, String region) {
    String cluster =
        """
        spec:
          cloudProfile:
            spec:
              bastion: %s
              machineTypes:
                - {name: large, cpu: "16"}
                - {name: small, cpu: "2"}
                - {name: retired, cpu: 500m, usable: false}
                - {name: tiny-arm, cpu: "1", architecture: arm64}
              machineImages:
                - name: os
                  versions:
                    - {version: 1.9.0}
                    - {version: 1.10.0, classification: supported, expirationDate: "2999-01-01T00:00:00Z"}
                    - {version: 1.11.0, expirationDate: "2020-01-01T00:00:00Z"}
                    - {version: 2.0.0, classification: preview}
              providerConfig:
                machineImages:
                  - name: os
                    versions:
                      - {version: 2.0.0, regions: [{name: north, id: preview}]}
                      - {version: 1.9.0, regions: [{name: north, id: nine}, {name: south, id: arm, architecture: arm64}]}
                      - {version: 1.10.0, regions: [{name: north, id: ten}]}
                      - {version: 1.11.0, regions: [{name: north, id: expired}]}
        """
            .formatted(bastion);
    return BastionMachine.of(
        FakeContext.of(Bastion.class, "{}")
            .withCluster(cluster)
            .cluster()
            .cloudProfile()
            .orElseThrow(),
        region,
        Image.class);
  }
}
