package dev.trowel.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.internal.shared.manifest.ManifestReader;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@WithSeed
class StorageClassTest {
  private static final Path SAMPLES =
      Path.of(System.getProperty("trowel.shared"), "data/storageclasses");
  private static final Path REPORTS = SAMPLES.resolveSibling("reports");
  private static final Path EXAMPLE =
      Invocation.ROOT.resolve("examples/storageclass/standard.yaml");
  private static final ResourceKind<AnyObject> CLASSES = ResourceKind.untyped(StorageClass.class);
  private static final List<UnaryOperator<String>> WAYS_TO_SAVE =
      List.of(
          text -> text,
          text -> "\uFEFF" + text.replace("\uFEFF", "").replaceAll("\r?\n", "\r\n"),
          text -> "\n\n" + text.replace("\uFEFF", "").stripTrailing());

  @TempDir Path directory;
  private TestSeed seed;
  private ApiClient api;

  @BeforeEach
  void emptyTheCluster(TestSeed given) {
    seed = given;
    api = ApiClient.of(seed.client());
    api.send("DELETE", CLASSES.path(""), "application/json", null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "01-mixed-kinds | 0 | standard REPLACED, premium DRIFT, shared-files SKIPPED | tier",
        "02-unset-defaults | 0 | nfs UNCHANGED, nfs-archive CREATED | nfs-archive",
        "03-separators | 0 | standard REPLACED, scratch CREATED | ---",
        "04-bom-crlf | 0 | standard REPLACED, premium UNCHANGED | Zürich",
        "05-exported-list | 0 | standard REPLACED, scratch CREATED | scratch",
        "06-unquoted-scalars | 2 | document 2.*DiskIOPSReadWrite.*enableBursting.*mountPermissions"
            + " |",
        "07-v1beta1 | 0 | standard REPLACED | standard",
        "08-duplicate-names | 2 | document 2.*scratch.*document 1 |",
        "09-misspelt-field | 2 | volumeBindingmode: unknown field |",
        "10-server-refuses | 1 | standard BLOCKED |"
      })
  @Tag("slow")
  void eachSampleGivesItsResultHoweverItIsSavedAndASecondRunWritesNothing(
      String name, int exitCode, String result, String stored) throws IOException {
    assumeTrue(Files.exists(SAMPLES), "the StorageClass samples are not beside the checkout");
    for (UnaryOperator<String> save : WAYS_TO_SAVE) {
      api.send("DELETE", CLASSES.path(""), "application/json", null);
      ManifestReader.read(
          SAMPLES.resolve("live.yaml").toString(),
          System.in,
          live -> api.create(CLASSES, "", live.json()));
      List<ObjectNode> before = classes();
      Path file =
          Files.writeString(
              directory.resolve("input.yaml"),
              save.apply(Files.readString(SAMPLES.resolve(name + ".yaml"))));

      Invocation run = trowel("apply", "-f", file, "-o=json");

      assertThat(run.exitCode()).as("%s", run).isEqualTo(exitCode);
      List<ObjectNode> after = classes();
      if (exitCode == 2) {
        assertThat(run.err()).hasLineCount(1).containsPattern(result);
      } else {
        assertThat(
                run.json()
                    .get("classes")
                    .valueStream()
                    .map(row -> row.get("name").asText() + " " + row.get("outcome").asText())
                    .collect(joining(", ")))
            .isEqualTo(result);
        assertThat(run.err().contains("v1beta1")).isEqualTo(name.contains("v1beta1"));
      }
      if (exitCode == 0) {
        assertThat(after.toString()).contains(stored);
      } else {
        assertThat(after).isEqualTo(before);
      }
      if (result.contains("standard REPLACED")) {
        assertThat(
                api.get(CLASSES, ObjectKey.clusterScoped("standard"))
                    .orElseThrow()
                    .json()
                    .toString())
            .contains(
                "WaitForFirstConsumer", "\"team\":\"platform\"", "is-default-class\":\"true\"");
      }
      trowel("apply", "-f", file);
      assertThat(classes()).isEqualTo(after);
      assertThat(
              api.list(
                  Source.all(ConfigMap.class)
                      .in("kube-system")
                      .labelled("app.kubernetes.io/managed-by")))
          .isEmpty();
    }
  }

  @Test
  void aChartWithARepeatedKeyInAnotherKindIsPlanned() {
    assumeTrue(Files.exists(REPORTS), "the reported inputs are not beside the checkout");

    Invocation plan = trowel("plan", "-f", REPORTS.resolve("repeated-key.yaml"));

    assertThat(plan.exitCode()).as("%s", plan).isZero();
    assertThat(plan.out()).containsPattern("fast +CREATED");
  }

  @Test
  void aClassWithTheAddonManagersOlderLabelIsSkipped() throws IOException {
    assumeTrue(Files.exists(REPORTS), "the reported inputs are not beside the checkout");
    api.send(
        "POST",
        CLASSES.path(""),
        "application/yaml",
        Files.readString(REPORTS.resolve("addon-label.yaml")));
    List<ObjectNode> before = classes();

    assertThat(trowel("apply", "--class=stock").out()).containsPattern("stock +SKIPPED");
    assertThat(classes()).isEqualTo(before);
  }

  @Test
  void theReadmesExampleGivesTheOutputThatItShows() throws IOException {
    createTheDemosClass();
    List<MatchResult> examples =
        Pattern.compile("\\$ \\./trowel storageclass (\\w+) -f (\\S+)\n([^$`]*)")
            .matcher(Files.readString(Invocation.ROOT.resolve("README.md")))
            .results()
            .toList();

    assertThat(examples)
        .hasSize(2)
        .allSatisfy(
            example ->
                assertThat(
                        trowel(example.group(1), "-f", Invocation.ROOT.resolve(example.group(2))))
                    .isEqualTo(new Invocation(0, example.group(3), "")));
  }

  @Test
  void flagsChooseTheClassesAndWhatDrives() throws IOException {
    createTheDemosClass();
    Path faster =
        Files.writeString(
            directory.resolve("faster.yaml"), Files.readString(EXAMPLE).replace("ssd", "nvme"));

    assertThat(trowel("apply", "--class=standard").out()).contains("REPLACED");
    assertThat(
            trowel(
                    "plan",
                    "--all",
                    "--binding-mode=Immediate",
                    "--skip-provisioners=disk.csi.example.com")
                .out())
        .contains("SKIPPED");
    assertThat(trowel("plan", "-f", faster).out()).contains("DRIFT", "parameters.type");
    assertThat(
            trowel("apply", "-f", faster, "--replace-on=parameters,reclaimPolicy", "-o=yaml").out())
        .contains("REPLACED");
    assertThat(trowel("recover", "-o=json").json().get("classes")).isEmpty();
  }

  @Test
  void aSeedHasARowForEachShootAndLaterIsExitCode75() {
    Invocation plan = trowel("plan", "-f", EXAMPLE, "--shoot", seed.shootName());

    assertThat(plan.exitCode()).isEqualTo(75);
    assertThat(plan.out())
        .containsSubsequence("SHOOT", seed.namespace(), "TRY_LATER", "Create/Processing");
    assertThat(trowel("recover", "--all-shoots", "-o=json").json().at("/shoots/0/status").asText())
        .isEqualTo("TRY_LATER");
  }

  @Test
  void anUnreachableClusterIsExitCode75() throws IOException {
    int closed;
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      closed = socket.getLocalPort();
    }

    Invocation run = trowel("apply", "-f", EXAMPLE, "--master=https://127.0.0.1:" + closed);

    assertThat(run.exitCode()).isEqualTo(75);
    assertThat(run.err()).hasLineCount(1).startsWith("trowel: try later: ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "storageclass apply | say which classes",
        "storageclass apply --all --class=a | say which classes",
        "storageclass plan --all --binding-mode=Later | must be Immediate or",
        "storageclass recover --replace-on=size | --replace-on: \"size\"",
        "storageclass recover --external | need --all-shoots",
        "storageclass recover --parallel=5 | need --all-shoots",
        "storageclass run --all --period=soon | is not a duration",
        "csi-migration run --provider-type=a --migration-version=1,18 | must be major.minor",
        "csi-migration run --provider-type=a --migration-version=1.18 --legacy-class=default |"
            + " KEY=VALUE"
      })
  void aMistakeGetsOneLineAndExitCodeTwo(String arguments, String message) {
    Invocation run =
        Invocation.of(
            Stream.concat(
                    Splitter.on(' ').splitToStream(arguments),
                    Stream.of("--kubeconfig=" + LocalApiServer.shared().kubeconfig()))
                .toArray());

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).hasLineCount(1).contains(message);
  }

  @Test
  void theProgressBarRedrawsOneLine() {
    StringWriter terminal = new StringWriter();
    IntStream.rangeClosed(0, 2)
        .forEach(done -> new ProgressBar(new PrintWriter(terminal)).update(done, 2));

    assertThat(terminal.toString())
        .matches("\r\\[ {30}] 0/2 shoots\r\\[#{15} {15}] 1/2 shoots\r\\[#{30}] 2/2 shoots\n");
  }

  private void createTheDemosClass() {
    api.send(
        "POST",
        CLASSES.path(""),
        "application/yaml",
        "{metadata: {name: standard, annotations: {storageclass.kubernetes.io/is-default-class:"
            + " 'true'}}, provisioner: disk.csi.example.com, parameters: {type: ssd}}");
  }

  private List<ObjectNode> classes() {
    return api.list(Source.all(CLASSES)).map(AnyObject::json).toList();
  }

  private static Invocation trowel(Object... args) {
    return Invocation.of(
        Stream.of(
                Stream.of("storageclass"),
                Stream.of(args),
                Stream.of("--kubeconfig=" + LocalApiServer.shared().kubeconfig()))
            .flatMap(part -> part)
            .toArray());
  }
}
