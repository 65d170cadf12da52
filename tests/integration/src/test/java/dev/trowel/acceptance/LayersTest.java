package dev.trowel.acceptance;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/**
 * A module depends only on lower layers, and few may use the core's internals. That binds what a
 * module ships; its tests may use any module, as they do the test kit.
 */
class LayersTest {
  private static final Path ROOT = Path.of(System.getProperty("trowel.root"));
  private static final int TOP = 4;

  /** The layer of each module, by its directory. */
  private static final Map<String, Integer> LAYERS =
      Map.ofEntries(
          entry("extensions-core", 0),
          entry("controller-infrastructure", 1),
          entry("libraries/controller-kinds", 1),
          entry("libraries/extensions-components", 1),
          entry("libraries/extensions-webhook", 2),
          entry("libraries/extensions-actuators", 2),
          entry("controller-csimigration", 2),
          entry("libraries/controller-healthcheck", 2),
          entry("controller-maintenance", 2),
          entry("controller-seed", 2),
          entry("storageclass-migration", 2),
          entry("libraries/extensions-runner", 3),
          entry("libraries/extensions-testkit", 3),
          entry("tests/integration", TOP),
          entry("libraries/archetype", TOP),
          entry("benchmarks/baseline", TOP),
          entry("benchmarks/harness", TOP),
          entry("cli", TOP),
          entry("examples/demo", TOP),
          entry("examples/dns-provider", TOP),
          entry("examples/embedded-operator", TOP),
          entry("examples/local-provider", TOP),
          entry("examples/scripted-provider", TOP),
          entry("examples/descheduler-extension", TOP),
          entry("examples/aws-provider", TOP),
          entry("libraries/extensions-bom", TOP));

  /** The only dependencies within a layer. The demo exists to run that example. */
  private static final Set<String> WITHIN_A_LAYER =
      Set.of(
          "libraries/extensions-actuators -> libraries/extensions-webhook",
          "libraries/extensions-actuators -> libraries/controller-healthcheck",
          "examples/demo -> examples/local-provider");

  private static final Set<String> MAY_USE_INTERNALS =
      Set.of(
          "extensions-core",
          "controller-infrastructure",
          "libraries/controller-kinds",
          "libraries/extensions-runner",
          "libraries/extensions-testkit",
          "benchmarks/baseline",
          "benchmarks/harness");

  private static final String SHIPPED_DEPENDENCIES =
      "(/project | /project/profiles/profile)/dependencies/dependency[not(scope ="
          + " 'test')]/artifactId";

  /** In an import or a qualified name, which the formatter may break before a dot. */
  private static final Pattern INTERNALS =
      Pattern.compile("\\btrowel\\s*\\.\\s*core\\s*\\.\\s*internal\\b");

  @Test
  void eachModuleKeepsToItsLayer() throws Exception {
    assertThat(violationsIn(ROOT)).isEmpty();
    assertThat(modulesIn(ROOT)).containsExactlyInAnyOrderElementsOf(LAYERS.keySet());
  }

  /** A module's own scope wins over the core's, so the jar would be missing at run time. */
  @Test
  void noModuleKeepsWhatTheCoreNeedsForItsTestsAlone() throws Exception {
    List<String> needed = fromPom(ROOT.resolve("extensions-core"), SHIPPED_DEPENDENCIES);
    for (String module : modulesIn(ROOT)) {
      if (Files.exists(ROOT.resolve(module + "/src/main/java"))) {
        assertThat(fromPom(ROOT.resolve(module), "//dependency[scope = 'test']/artifactId"))
            .as(module)
            .noneMatch(it -> needed.contains(it) || it.startsWith("kubernetes-model-"));
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          controller-seed  | extensions-core    | compile | class A {} |
          controller-seed  | extensions-testkit | test    | class A {} |
          controller-seed  | extensions-testkit | runtime | class A {} | controller-seed (layer 2) depends on extensions-testkit (layer 3)
          controller-seed  | controller-healthcheck | | class A {} | controller-seed (layer 2) depends on controller-healthcheck (layer 2)
          controller-other | extensions-core    | compile | class A {} | controller-other has no layer; give it one in LayersTest
          controller-kinds | extensions-core    | compile | import dev.trowel.core.internal.json.RawJson; |
          cli              | extensions-core    | compile | import dev.trowel.core.internal.json.RawJson; | cli uses core.internal in A.java
          cli              | extensions-core    | compile | class A { dev.trowel.core .internal.B b; }    | cli uses core.internal in A.java
          """)
  void aModuleThatBreaksARuleIsNamed(
      String module,
      String needs,
      String scope,
      String source,
      String violation,
      @TempDir Path root)
      throws Exception {
    write(
        root.resolve("pom.xml"),
        "<project><modules><module>%s</module><module>%s</module></modules></project>"
            .formatted(module, needs));
    write(
        root.resolve(needs + "/pom.xml"),
        "<project><artifactId>%s</artifactId></project>".formatted(needs));
    write(
        root.resolve(module + "/pom.xml"),
        """
        <project><artifactId>%s</artifactId><dependencies><dependency>
          <groupId>dev.trowel</groupId><artifactId>%s</artifactId>%s
        </dependency></dependencies></project>
        """
            .formatted(module, needs, scope == null ? "" : "<scope>" + scope + "</scope>"));
    write(root.resolve(module + "/src/main/java/A.java"), source);

    assertThat(violationsIn(root)).isEqualTo(Stream.ofNullable(violation).toList());
  }

  private static List<String> violationsIn(Path root) throws Exception {
    List<String> modules = modulesIn(root);
    Map<String, String> byArtifact = new HashMap<>();
    for (String module : modules) {
      byArtifact.put(fromPom(root.resolve(module), "/project/artifactId").get(0), module);
    }
    List<String> violations = new ArrayList<>();
    for (String module : modules) {
      Integer layer = LAYERS.get(module);
      if (layer == null) {
        violations.add(module + " has no layer; give it one in LayersTest");
        continue;
      }
      for (String artifact : fromPom(root.resolve(module), SHIPPED_DEPENDENCIES)) {
        String needed = byArtifact.getOrDefault(artifact, artifact);
        int its = LAYERS.getOrDefault(needed, -1); // Another project's, or reported above.
        if (its >= layer && !WITHIN_A_LAYER.contains(module + " -> " + needed)) {
          violations.add(
              "%s (layer %d) depends on %s (layer %d)".formatted(module, layer, needed, its));
        }
      }
      if (!MAY_USE_INTERNALS.contains(module)) {
        for (Path file : sourcesBelow(root.resolve(module + "/src/main"))) {
          if (INTERNALS.matcher(Files.readString(file)).find()) {
            violations.add(module + " uses core.internal in " + file.getFileName());
          }
        }
      }
    }
    return violations;
  }

  private static List<String> modulesIn(Path root) throws Exception {
    return fromPom(root, "//modules/module");
  }

  private static List<String> fromPom(Path directory, String xpath) throws Exception {
    InputSource pom = new InputSource(directory.resolve("pom.xml").toUri().toString());
    Document document = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(pom);
    NodeList found =
        (NodeList)
            XPathFactory.newInstance().newXPath().evaluate(xpath, document, XPathConstants.NODESET);
    return IntStream.range(0, found.getLength())
        .mapToObj(i -> found.item(i).getTextContent().strip())
        .toList();
  }

  private static List<Path> sourcesBelow(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(directory)) {
      return files.filter(file -> file.toString().endsWith(".java")).sorted().toList();
    }
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }
}
