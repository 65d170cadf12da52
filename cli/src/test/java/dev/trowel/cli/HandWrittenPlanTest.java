package dev.trowel.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plans for manifests that Gardener has not completed, merged or checked yet. */
class HandWrittenPlanTest {
  private static final String PROFILES =
      """
      kind: CloudProfile
      metadata: {name: p}
      spec:
        kubernetes:
          versions:
          - {version: 1.35.0, classification: preview}
          - {version: 1.34.2}
          - {version: 1.33.10, classification: deprecated}
          - {version: 1.33.9, expirationDate: "2027-01-31T23:59:59Z"}
          - {version: 1.33.2}
          - {version: 1.32.9, expirationDate: "2027-01-31T23:59:59Z"}
          - {version: 1.31.1, expirationDate: "2020-01-01T00:00:00Z"}
          - {version: 1.29.5}
        machineTypes: [{name: x86}, {name: arm, architecture: arm64}]
        machineImages:
        - name: stone
          updateStrategy: patch
          versions:
          - {version: 21.0.0, classification: preview}
          - {version: 20.7.1, classification: deprecated}
          - {version: 20.6.10, classification: deprecated}
          - {version: 20.6.2, expirationDate: "2027-02-09T23:59:59Z"}
          - {version: 20.6.1, inPlaceUpdates: {supported: true}}
          - {version: 19.1.5}
          - {version: "19.1"}
        - name: clay
          versions:
          - {version: 3.0.0, architectures: [arm64], kubeletVersionConstraint: "< 1.33"}
          - {version: 2.0.0, architectures: [arm64], expirationDate: "2020-01-01T00:00:00Z"}
      ---
      kind: CloudProfile
      metadata: {name: flavored}
      spec:
        kubernetes: {versions: [{version: 1.34.2}]}
        machineCapabilities: [{name: architecture, values: [amd64, arm64]}, {name: boot, values: [bios, uefi]}]
        machineTypes: [{name: x86, capabilities: {architecture: [amd64], boot: [bios]}}]
        machineImages:
        - name: stone
          versions:
          - {version: 2.0.0, capabilityFlavors: [{architecture: [amd64], boot: [uefi]}]}
          - {version: 1.0.0, capabilityFlavors: [{architecture: [amd64]}]}
      ---
      kind: CloudProfile
      metadata: {name: arm-only}
      spec:
        kubernetes: {versions: [{version: 1.34.2}]}
        machineCapabilities: [{name: architecture, values: [arm64]}]
        machineTypes: [{name: plain}]
        machineImages: [{name: stone, versions: [{version: 1.0.0}]}]
      """;

  private static final String P = "{name: p}";
  private static final String OWN = "{kind: NamespacedCloudProfile, name: own}";

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {version: 1.33}    | 1.33.9
          {version: 1}       | 1.34.2
          {version: ""}      | 1.34.2
          {}                 | 1.34.2
          null               | 1.34.2
          {version: 1.33.2}  | 1.33.2
          """)
  void aShortKubernetesVersionBecomesTheHighestSupportedOne(String written, String version)
      throws IOException {
    JsonNode row = row(shoot(P, written));

    assertThat(row.get("kubernetesVersion").asText()).isEqualTo(version);
    assertThat(row.get("state").isNull()).as("the first run has nothing to do").isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          p        | machine: {type: x86, image: {name: stone, version: 20.6}}  | 20.6.2
          p        | machine: {type: x86, image: {name: stone, version: v20}}   | 20.6.2
          p        | machine: {type: x86, image: {name: stone, version: 20.7}}  | 20.7.1
          p        | machine: {type: x86, image: {name: stone, version: 19.1}}  | 19.1
          p        | machine: {type: x86, image: {name: stone, version: ""}}    | 20.6.2
          p        | machine: {type: x86, image: {name: stone}}                 | 20.6.2
          p        | machine: {type: x86, image: {version: 19.1}}               | 19.1.5
          p        | machine: {type: x86, image: {version: 20.6.1}}             | 20.6.1
          p        | machine: {type: x86}                                       | 20.6.2
          p        | machine: {type: x86, image: null}                          | 20.6.2
          p        | machine: {type: x86}, updateStrategy: AutoInPlaceUpdate    | 20.6.1
          p        | machine: {type: arm}, kubernetes: {version: 1.32}          | 3.0.0
          flavored | machine: {type: x86}                                       | 1.0.0
          arm-only | machine: {type: plain}                                     | 1.0.0
          """)
  void anImageIsCompletedForItsMachine(String profile, String pool, String version)
      throws IOException {
    JsonNode row = row(shoot("{name: " + profile + "}", "{version: 1.34.2}", pool));

    assertThat(row.at("/pools/0/imageVersion").asText()).isEqualTo(version);
    assertThat(row.get("state").isNull()).as("the first run has nothing to do").isTrue();
  }

  @Test
  void completedVersionsAreNamedAndExpireLikeAnyOther() throws IOException {
    String shoot =
        shoot(P, "{version: 1.33}", "kubernetes: {version: 1.32}, machine: {type: x86}")
            + "status: {}";

    assertThat(upgrades(row(shoot)))
        .containsExactly(
            "02-01 1.33.9 > 1.33.10", "02-01 1.32.9 > 1.33.10", "02-10 20.6.2 > 20.6.10");
    assertThat(row(shoot).get("assumptions").valueStream().map(JsonNode::asText))
        .containsExactly(
            "spec.kubernetes.version is 1.33, and is taken as 1.33.9",
            "spec.provider.workers[0].kubernetes.version is 1.32, and is taken as 1.32.9",
            "spec.provider.workers[0].machine.image.name is not given, and is taken as stone",
            "spec.provider.workers[0].machine.image.version is not given, and is taken as 20.6.2");
    Invocation table = plan(file(shoot), "--fail-on=forced");
    assertThat(table.out()).containsPattern("assumed +spec.kubernetes.version is 1.33, ");
    assertThat(table.exitCode()).isOne();
  }

  @Test
  void anImageLineThatEndsInAnExpiredVersionIsPointedOut() throws IOException {
    JsonNode row = row(shoot(P, "{version: 1.29.5}", "machine: {type: arm, image: {version: 2}}"));

    assertThat(row.at("/assumptions/1").asText())
        .endsWith("taken as 2.0.0; that is expired, so Gardener would not create this Shoot");
  }

  @Test
  void aShootThatWasStoredIsNotCompleted() throws IOException {
    String shoot = shoot(P, "{version: 1.34.2}", "machine: {type: x86}");

    for (String stored :
        List.of(
            shoot + "status: {hibernated: false}", shoot.replace("name: s}", "name: s, uid: u}"))) {
      assertThat(row(stored).at("/pools/0/imageVersion").isNull()).isTrue();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1.35   | {}                            | spec.kubernetes.version: the profile p has no supported Kubernetes version in the line 1.35
          1.31   | {}                            | spec.kubernetes.version: the profile p has no supported Kubernetes version in the line 1.31
          1.34.2 | {name: stone, version: 21}    | image.version: the profile p has no version of stone in the line 21 that is no preview
          1.34.2 | {name: stone, version: 20-a}  | image.version: the profile p has no version of stone in the line 20-a
          1.34.2 | {name: clay}                  | fits the machine type "x86" (amd64)
          1.34.2 | {name: sand}                  | spec.provider.workers[0].machine.image.name: the profile p has no image "sand"
          1.34.2 | stone                         | spec.provider.workers[0].machine.image: must be an object
          """)
  void whatCannotBeCompletedIsAnErrorOfThatShoot(String version, String image, String error)
      throws IOException {
    JsonNode row =
        row(shoot(P, "{version: " + version + "}", "machine: {type: x86, image: " + image + "}"));

    assertThat(row.get("error").asText()).startsWith("Shoot n/s: ").contains(error);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [{version: 1.32.9, expirationDate: "2027-02-20T23:59:59Z"}] | 02-21 1.32.9 > 1.33.10
          [{version: 1.32.10}]                                        | 02-01 1.32.9 > 1.33.10
          [{version: 1.32.9}]                                         | ''
          """)
  void aNamespacedProfileMovesTheDatesOfKubernetesAndAddsNoVersion(String own, String upgrades)
      throws IOException {
    JsonNode row =
        row(own("p", "kubernetes: {versions: " + own + "}") + shoot(OWN, "{version: 1.32.9}"));

    assertThat(String.join(", ", upgrades(row))).isEqualTo(upgrades);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          p        | x86 | stone | 20.6.2 | machineImages: null | 02-10 20.6.2 > 20.6.10
          p        | x86 | stone | 20.6.2 | machineImages: [{name: stone, versions: [{version: 20.6.2, expirationDate: "2027-02-19T23:59:59Z"}]}] | 02-20 20.6.2 > 20.6.10
          p        | x86 | stone | 20.6.2 | machineImages: [{name: stone, versions: [{version: 20.6.3}]}] | 02-10 20.6.2 > 20.6.3
          p        | x86 | stone | 20.6.2 | machineImages: [{name: stone, versions: [{version: 20.6.10, classification: preview}]}] | 02-10 20.6.2 > 20.7.1
          p        | x86 | stone | 19.9.0 | machineImages: [{name: stone, updateStrategy: minor}] | 01-15 19.9.0 > 20.7.1
          p        | arm | clay  | 2.0.0  | machineImages: [{name: clay, versions: [{version: 2.0.0}]}] | ''
          p        | arm | clay  | 2.0.0  | machineImages: [{name: clay, versions: [{version: 2.0.0, cri: [{name: containerd}]}]}] | 01-15 2.0.0 > 3.0.0
          p        | x86 | sand  | 1.0.0  | machineImages: [{name: sand, versions: [{version: 5.0.0}]}] | 01-15 1.0.0 > 5.0.0
          p        | big | clay  | 2.0.0  | machineTypes: [{name: big, architecture: arm64}] | 01-15 2.0.0 > 3.0.0
          p        | arm | clay  | 2.0.0  | machineTypes: [{name: arm}] | 01-15 2.0.0 > null
          flavored | x86 | stone | 0.1.0  | machineImages: [{name: stone, versions: [{version: 3.0.0, architectures: [arm64]}]}] | 01-15 0.1.0 > 1.0.0
          flavored | big | stone | 0.1.0  | machineTypes: [{name: big, architecture: arm64}], machineImages: [{name: stone, versions: [{version: 3.0.0, architectures: [arm64]}]}] | 01-15 0.1.0 > 3.0.0
          """)
  void aNamespacedProfileAddsAndOverridesImagesAndMachineTypes(
      String parent, String type, String image, String version, String own, String upgrades)
      throws IOException {
    String pool =
        "machine: {type: %s, image: {name: %s, version: %s}}".formatted(type, image, version);
    String kubernetes = parent.equals("p") ? "{version: 1.29.5}" : "{version: 1.34.2}";

    assertThat(String.join(", ", upgrades(row(own(parent, own) + shoot(OWN, kubernetes, pool)))))
        .isEqualTo(upgrades);
  }

  @Test
  void aStoredMergeCountsOnlyIfTheParentIsNotAtHand() throws IOException {
    String rest =
        "}\nstatus: {cloudProfileSpec: {kubernetes: {versions: [{version: 1.32.10}]}}}\n---\n"
            + shoot(OWN, "{version: 1.32.9}");

    assertThat(upgrades(row(own("p", "").replace("}\n---\n", rest))))
        .containsExactly("02-01 1.32.9 > 1.33.10");
    assertThat(upgrades(row(own("absent", "").replace("}\n---\n", rest))))
        .containsExactly("01-15 1.32.9 > 1.32.10");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          absent | ''                                          | spec.parent.name: CloudProfile absent was not found
          null   | ''                                          | spec.parent.name: Required value
          p      | kubernetes: {versions: [{version: newest}]} | spec.kubernetes.versions[0].version: "newest" is not a version
          p      | machineImages: stone                        | spec.machineImages: must be
          """)
  void aNamespacedProfileThatCannotBeMergedNamesItsField(String parent, String own, String error)
      throws IOException {
    assertThat(row(own(parent, own) + shoot(OWN, "{version: 1.32.9}")).get("error").asText())
        .startsWith("NamespacedCloudProfile n/own: " + error);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          machine: {type: arm}                                | machine image clay 3.0.0 of worker pool "w1" needs a kubelet < 1.33, not 1.33.10
          machine: {type: arm}, kubernetes: {version: 1.32.9} | machine image clay 3.0.0 of worker pool "w1" needs a kubelet < 1.33, not 1.33.10
          machine: {type: arm}, kubernetes: {version: 1.29.5} | Kubernetes 1.29.5 of worker pool "w1" is more than 3 minor versions behind 1.33.10
          """)
  void aRunThatGardenerRefusesChangesNothing(String pool, String cause) throws IOException {
    String bystander = "machine: {type: x86, image: {name: stone, version: 20.6.0}}";
    Path file = file(shoot(P, "{version: 1.32.9}", bystander, pool));

    Invocation plan = planAt("2027-02-01", file, "-o=json", "--fail-on=failed");

    JsonNode row = plan.json().get(0);
    assertThat(
            Stream.of(
                    "/kubernetesVersion",
                    "/pools/0/imageVersion",
                    "/state",
                    "/description",
                    "/tasks")
                .map(path -> row.at(path).textValue()))
        .containsExactly("1.32.9", "20.6.0", "Failed", "Maintenance failed", null);
    assertThat(row.get("failureReason").asText())
        .isEqualTo("Updates to the Shoot failed to be applied: " + cause);
    assertThat(upgrades(row)).contains("02-01 1.32.9 > null").allMatch(it -> it.endsWith("null"));
    assertThat(plan.exitCode()).isOne();
  }

  @Test
  void aRefusedUpgradeGoesThroughOnceAnImageCanTakeIt() throws IOException {
    String released =
        "machineImages: [{name: clay, versions: [{version: 4.0.0, architectures: [arm64],"
            + " lifecycle: [{classification: supported, startTime: '2027-02-10T00:00:00Z'}]}]}]";
    String pool = "machine: {type: arm, image: {name: clay, version: 3.0.0}}";

    assertThat(upgrades(row(own("p", released) + shoot(OWN, "{version: 1.32.9}", pool))))
        .containsExactly(
            "02-01 1.32.9 > null",
            "02-01 3.0.0 > null",
            "02-10 1.32.9 > 1.33.10",
            "02-10 3.0.0 > 4.0.0");
  }

  @Test
  void theReportedShortVersionsChangeNothing() {
    Invocation plan = plan(reported("short-versions.yaml"), "-o=json", "--fail-on=forced,failed");

    assertThat(plan.json())
        .extracting(
            row ->
                row.get("kubernetesVersion").asText()
                    + " "
                    + row.at("/pools/0/imageVersion").asText())
        .containsExactly("1.33.7 20.6.0", "1.33.7 21.2.0", "1.33.7 21.2.0");
    assertThat(plan.json()).allMatch(row -> row.get("upgrades").isEmpty());
    assertThat(plan.exitCode()).isZero();
  }

  @Test
  void theReportedNamespacedProfileDelaysTheUpgrade() {
    assertThat(upgrades(plan(reported("namespaced-profile.yaml"), "-o=json").json().get(0)))
        .containsExactly("02-21 1.32.9 > 1.33.7");
  }

  @Test
  void theReportedKubeletConstraintStopsTheUpgrade() {
    JsonNode row =
        planAt("2027-02-01", reported("kubelet-constraint.yaml"), "-o=json").json().get(0);

    assertThat(row.get("kubernetesVersion").asText()).isEqualTo("1.32.9");
    assertThat(row.get("state").asText()).isEqualTo("Failed");
    assertThat(upgrades(row)).containsExactly("02-01 1.32.9 > null", "02-01 20.6.0 > null");
  }

  /** A Shoot that takes no automatic updates. Its pools are named w0, w1 and so on. */
  private static String shoot(String profile, String kubernetes, String... pools) {
    StringBuilder workers = new StringBuilder();
    for (int i = 0; i < pools.length; i++) {
      workers.append("{name: w%d, %s}, ".formatted(i, pools[i]));
    }
    return """
    kind: Shoot
    metadata: {namespace: "n", name: s}
    spec:
      cloudProfile: %s
      kubernetes: %s
      provider: {workers: [%s]}
      maintenance:
        autoUpdate: {kubernetesVersion: false, machineImageVersion: false}
        timeWindow: {begin: 220000+0000, end: 230000+0000}
    """
        .formatted(profile, kubernetes, workers);
  }

  @Test
  void aLabelWithoutAValueIsSelected() throws IOException {
    String labelled =
        shoot(P, "{version: 1.34.2}").replace("metadata: {", "metadata: {labels: {edge: }, ");

    assertThat(plan(file(labelled), "-o=json", "-l=edge").json()).hasSize(1);
    assertThat(plan(file(labelled), "-o=json", "-l=!edge").json()).isEmpty();
  }

  private static String own(String parent, String spec) {
    return """
    kind: NamespacedCloudProfile
    metadata: {namespace: "n", name: own}
    spec: {parent: {name: %s}, %s}
    ---
    """
        .formatted(parent, spec)
        .replace("{name: null}", "{}");
  }

  private static List<String> upgrades(JsonNode row) {
    assertThat(row.get("error").textValue()).isNull();
    return row.get("upgrades")
        .valueStream()
        .map(
            upgrade ->
                "%s %s > %s"
                    .formatted(
                        upgrade.get("time").asText().substring(5, 10),
                        upgrade.get("from").asText(),
                        upgrade.get("to").asText()))
        .toList();
  }

  private JsonNode row(String manifests) throws IOException {
    return plan(file(manifests), "-o=json").json().get(0);
  }

  private Path file(String manifests) throws IOException {
    return Files.writeString(directory.resolve("garden.yaml"), PROFILES + "---\n" + manifests);
  }

  private static Path reported(String name) {
    Path file = Path.of(System.getProperty("trowel.shared"), "data/reports", name);
    assumeTrue(Files.exists(file), name + " is not beside the checkout");
    return file;
  }

  private static Invocation plan(Path file, String... flags) {
    return planAt("2027-01-15", file, flags);
  }

  private static Invocation planAt(String at, Path file, String... flags) {
    return Invocation.of(
        Stream.concat(
                Stream.of("maintenance", "plan", "-f=" + file, "--at=" + at, "--until=2027-02-28"),
                Stream.of(flags))
            .toArray());
  }
}
