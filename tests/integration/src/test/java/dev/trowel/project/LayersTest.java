package dev.trowel.project;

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
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/**
 * A module depends only on lower layers. The libraries and the command may use the plumbing in
 * {@code core.internal.shared}, few modules may use the rest of the core's internals, and the
 * examples use nothing internal. These rules bind what a module ships; its tests may use any
 * module.
 */
class LayersTest {
  private static final Path ROOT = Path.of(System.getProperty("trowel.root"));
  private static final int TOP = 4;

  /** The layer of each library, by its directory. */
  private static final Map<String, Integer> LAYERS =
      Map.ofEntries(
          entry("extensions-core", 0),
          entry("controller-infrastructure", 1),
          entry("libraries/controller-kinds", 1),
          entry("libraries/extensions-components", 1),
          entry("libraries/extensions-webhook", 2),
          entry("libraries/extensions-actuators", 2),
          entry("libraries/extensions-helm", 2),
          entry("controller-csimigration", 2),
          entry("libraries/controller-healthcheck", 2),
          entry("controller-maintenance", 2),
          entry("controller-seed", 2),
          entry("storageclass-migration", 2),
          entry("libraries/extensions-runner", 3),
          entry("libraries/trowel-spring-boot-starter", 3),
          entry("libraries/extensions-testkit", 3));

  /** No library depends on these modules. */
  private static final Pattern TOP_LAYER =
      Pattern.compile("cli|(examples|benchmarks|tests)/.+|libraries/(archetype|extensions-bom)");

  /** The only dependencies within a layer. The last two exist to run an example. */
  private static final Set<String> WITHIN_A_LAYER =
      Set.of(
          "libraries/extensions-actuators -> libraries/extensions-webhook",
          "libraries/extensions-actuators -> libraries/controller-healthcheck",
          "examples/aws-provider/image -> examples/aws-provider",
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
  private static final Pattern ANY_INTERNALS =
      Pattern.compile("\\btrowel(\\s*\\.\\s*\\w+)+\\s*\\.\\s*internal\\b");

  private static final Pattern UNSHARED_INTERNALS =
      Pattern.compile("\\btrowel\\s*\\.\\s*core\\s*\\.\\s*internal\\b(?!\\s*\\.\\s*shared\\b)");

  @Test
  void eachModuleDependsOnlyOnLowerLayers() throws Exception {
    Map<String, String> byArtifact = new HashMap<>();
    for (String module : modules()) {
      byArtifact.put(fromPom(ROOT.resolve(module), "/project/artifactId").get(0), module);
    }
    List<String> violations = new ArrayList<>();
    for (String module : modules()) {
      int layer = layerOf(module);
      for (String artifact : fromPom(ROOT.resolve(module), SHIPPED_DEPENDENCIES)) {
        String needed = byArtifact.get(artifact);
        if (needed != null
            && layerOf(needed) >= layer
            && !WITHIN_A_LAYER.contains(module + " -> " + needed)) {
          violations.add(
              "%s (layer %d) depends on %s (layer %d)"
                  .formatted(module, layer, needed, layerOf(needed)));
        }
      }
    }

    assertThat(violations).isEmpty();
  }

  @Test
  void eachModuleUsesOnlyTheInternalsThatAreMeantForIt() throws Exception {
    List<Path> violations = new ArrayList<>();
    for (String module : modules()) {
      if (!MAY_USE_INTERNALS.contains(module)) {
        boolean isOurs = LAYERS.containsKey(module) || module.equals("cli");
        Pattern forbidden = isOurs ? UNSHARED_INTERNALS : ANY_INTERNALS;
        for (Path file : sourcesBelow(ROOT.resolve(module + "/src/main"))) {
          if (forbidden.matcher(Files.readString(file)).find()) {
            violations.add(ROOT.relativize(file));
          }
        }
      }
    }

    assertThat(violations).isEmpty();
  }

  /** A module's own scope wins over the core's, so the jar would be missing at run time. */
  @Test
  void noModuleKeepsWhatTheCoreNeedsForItsTestsAlone() throws Exception {
    List<String> needed = fromPom(ROOT.resolve("extensions-core"), SHIPPED_DEPENDENCIES);
    for (String module : modules()) {
      if (Files.exists(ROOT.resolve(module + "/src/main/java"))) {
        assertThat(fromPom(ROOT.resolve(module), "//dependency[scope = 'test']/artifactId"))
            .as(module)
            .noneMatch(it -> needed.contains(it) || it.startsWith("kubernetes-model-"));
      }
    }
  }

  private static int layerOf(String module) {
    if (TOP_LAYER.matcher(module).matches()) {
      return TOP;
    }
    assertThat(LAYERS).as("the layers in LayersTest").containsKey(module);
    return LAYERS.get(module);
  }

  private static List<String> modules() throws Exception {
    return fromPom(ROOT, "//modules/module");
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
}
