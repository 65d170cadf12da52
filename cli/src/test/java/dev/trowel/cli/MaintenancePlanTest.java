package dev.trowel.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class MaintenancePlanTest {
  private static final Path SAMPLES = Invocation.ROOT.resolve("examples/maintenance");
  private static final String AT = "--at=2027-01-15";

  @TempDir Path directory;

  @Test
  void theReadmesExampleGivesTheOutputThatItShows() throws IOException {
    Matcher example =
        Pattern.compile("\\$ \\./trowel (maintenance plan .*?)\n(.*?)```", Pattern.DOTALL)
            .matcher(Files.readString(Invocation.ROOT.resolve("README.md")));
    assertThat(example.find()).isTrue();

    Invocation plan =
        Invocation.of(
            Splitter.on(' ')
                .splitToStream(example.group(1))
                .map(word -> word.startsWith("examples/") ? Invocation.ROOT.resolve(word) : word)
                .toArray());

    assertThat(plan).isEqualTo(new Invocation(0, example.group(2), ""));
  }

  @Test
  void jsonHasTheVersionsAsTheyAreSpelledAndTheUpgradesToCome() {
    JsonNode plan = plan("-f", SAMPLES, "--until=2027-02-01", "--explain", "-o", "json").json();

    assertThat(
            Stream.of(
                    "/0/name",
                    "/0/kubernetesVersion",
                    "/0/pools/0/imageVersion",
                    "/0/state",
                    "/0/nextWindow/begin",
                    "/0/nextWindow/end")
                .map(path -> plan.at(path).asText()))
        .containsExactly(
            "web", "1.34.3", "15.10", "Succeeded", "2027-01-15T21:00:00Z", "2027-01-15T22:00:00Z");
    assertThat(plan.at("/0/passedOver/0").toString()).contains("1.35.0", "classified as preview");
    assertThat(List.of("/1/state", "/1/description", "/1/pools/0/kubernetesVersion"))
        .allMatch(path -> plan.at(path).isNull());
    assertThat(plan.at("/1/upgrades"))
        .singleElement()
        .satisfies(
            upgrade ->
                assertThat(upgrade.toString())
                    .contains(
                        "\"time\":\"2027-02-01T02:00:00Z\"",
                        "\"to\":\"1.33.7\"",
                        "\"forced\":true"));
  }

  @Test
  void yamlSaysTheSameAsJson() {
    JsonNode yaml =
        new KubernetesSerialization()
            .unmarshal("rows:\n" + plan("-f", SAMPLES, "-o", "yaml").out(), JsonNode.class);

    assertThat(yaml.get("rows")).isEqualTo(plan("-f", SAMPLES, "-o", "json").json());
  }

  static Stream<UnaryOperator<String>> waysToSave() {
    return Stream.of(
        text -> "\uFEFF" + text,
        text -> text.replace("\n", "\r\n"),
        text -> "\n\n" + text.replace("\n", "\n\n"),
        String::strip,
        text -> text.replaceAll("version: \"(.*?)\"", "version: $1"), // 15.10 must not become 15.1.
        text ->
            "---\nkind: ConfigMap\n---\n---\n"
                + text
                + "---\napiVersion: other.example.com/v1\nkind: Shoot\n...\n");
  }

  @ParameterizedTest
  @MethodSource("waysToSave")
  void theSamplesGiveTheSamePlanHoweverTheyAreSaved(UnaryOperator<String> save) throws IOException {
    for (Path sample : MoreFiles.listFiles(SAMPLES)) {
      Files.writeString(
          directory.resolve(sample.getFileName()), save.apply(Files.readString(sample)));
    }

    assertThat(plan("-f", directory, "--until=2028-01-01", "--explain"))
        .isEqualTo(plan("-f", SAMPLES, "--until=2028-01-01", "--explain"));
  }

  @Test
  void eachBadShootGetsItsOwnRowAndTheOthersArePlanned() throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("bad.yaml"),
            """
            kind: ShootList
            items:
            - {metadata: {name: 123, labels: {on: yes}}, spec: {cloudProfileName: acme, kubernetes: {version: 1.34}, maintenance: {autoUpdate: {}}}}
            - {metadata: {name: window}, spec: {maintenance: {timeWindow: {begin: 2200, end: "\\e[2J"}}}}
            - {metadata: {name: profile}, spec: {cloudProfileName: absent}}
            - {metadata: {name: labels, labels: [a]}}
            - {spec: {}}
            """);

    Invocation plan = plan("-f", file, SAMPLES, "-o=json");

    assertThat(plan.exitCode()).isZero();
    assertThat(plan.json().at("/0/kubernetesVersion").asText()).isEqualTo("1.34.3");
    assertThat(
            plan.json()
                .valueStream()
                .map(row -> row.get("error").asText("none").replace(file.toString(), "FILE")))
        .containsExactly(
            "none",
            "Shoot window: spec.maintenance.timeWindow.begin: \"2200\" is not a time such as"
                + " 220000+0100",
            "Shoot profile: spec.cloudProfile: CloudProfile absent was not found",
            "FILE, document 1, line 6: metadata.labels: must be an object",
            "FILE, document 1, line 7: metadata.name: Required value",
            "none",
            "none");
    assertThat(plan("-f", file, SAMPLES, "--fail-on=failed"))
        .extracting(Invocation::exitCode, Invocation::err)
        .containsExactly(1, "trowel: --fail-on failed: 4 Shoots\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--fail-on=forced,failed | 0",
        "--fail-on=forced --until=2027-02-01 | 1",
        "--fail-on=failed --until=2027-03-15 | 0",
        "--fail-on=failed --until=2027-03-16 | 1",
        "--fail-on=forced --until=2028-01-01 -n garden-shop | 0",
        "--fail-on=forced --until=2028-01-01 -l tier!=critical | 0"
      })
  void failOnDecidesTheExitCode(String flags, int exitCode) {
    assertThat(
            plan(Stream.concat(Stream.of("-f", SAMPLES), Splitter.on(' ').splitToStream(flags))
                    .toArray())
                .exitCode())
        .isEqualTo(exitCode);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "plan -f absent.yaml | absent.yaml: no such file",
        "plan --at=tomorrow | --at: \"tomorrow\" is neither",
        "plan --until=2001-01-01 | is before the start",
        "plan -l a==(b) | is not a label selector",
        "plan --fail-on=any | --fail-on",
        "plan --kubeconfig=absent | it is not a readable file",
        "run | a scope is required",
        "run --all-shoots -n a | cannot go with",
        "run --selector= | must not be empty",
        "nap | Unmatched argument"
      })
  void aMistakeGetsOneLineAndExitCodeTwo(String arguments, String message) {
    Invocation invocation =
        Invocation.of(Splitter.on(' ').splitToStream("maintenance " + arguments).toArray());

    assertThat(invocation.exitCode()).isEqualTo(2);
    assertThat(invocation.err().lines())
        .singleElement()
        .asString()
        .startsWith("trowel: ")
        .contains(message);
  }

  @Test
  void aMisspeltKindIsNotDroppedInSilence() throws IOException {
    Path file = Files.writeString(directory.resolve("typo.yaml"), "kind: shoot");

    assertThat(plan("-f", file, SAMPLES).err())
        .contains("typo.yaml, document 1, line 1: ignored, because the kind \"shoot\" is misspelt");
  }

  @Test
  void whatGardenersApiServerServedIsPlanned() {
    Path served = Path.of(System.getProperty("trowel.shared"), "data/gardener/served-v1.83");
    assumeTrue(Files.exists(served), "Gardener's served objects are not beside the checkout");

    assertThat(plan("-f", served, "--until=2030-01-01", "--explain", "-o=json").json())
        .hasSize(2)
        .allMatch(row -> row.get("error").isNull() && row.get("kubernetesVersion").isTextual());
  }

  private static Invocation plan(Object... args) {
    return Invocation.of(
        Stream.concat(Stream.of("maintenance", "plan", AT), Stream.of(args)).toArray());
  }
}
