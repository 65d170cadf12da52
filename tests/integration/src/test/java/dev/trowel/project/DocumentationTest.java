package dev.trowel.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.FaultRun;
import dev.trowel.testkit.FaultSweep;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import dev.trowel.testkit.internal.ChildJvm;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The Java in the README, the docs and the archetype is compiled, and the README's provider and the
 * plain controller are run.
 */
class DocumentationTest {
  private static final Path ROOT = Path.of(System.getProperty("trowel.root"));
  private static final String ARCHETYPE_SOURCES =
      "libraries/archetype/src/main/resources/archetype-resources/src";
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

  @TempDir Path directory;

  @Test
  @WithSeed
  void theReadmesProviderIsShortAndWorks(TestSeed seed) throws IOException {
    String source = blocks(ROOT.resolve("README.md")).get(0);
    assertThat(source.lines().count()).isLessThanOrEqualTo(40);
    compile(List.of(source));
    seed.install(Infrastructure.class);
    seed.setTimeout(Duration.ofMinutes(2)); // The first wait includes the start of a JVM.

    try (ChildJvm provider =
        new ChildJvm(
            directory,
            "AcmeProvider",
            List.of(
                "--kubeconfig=" + LocalApiServer.shared().kubeconfig(),
                "--leader-election=false",
                "--health-bind-address=0",
                "--metrics-bind-address=0"))) {
      Infrastructure infrastructure =
          seed.awaitSucceeded(
              seed.create(
                  Infrastructure.class, "{type: acme, providerConfig: {cidr: 10.0.0.0/16}}"),
              OperationType.CREATE);
      assertThat(directory.resolve(seed.namespace() + ".network")).hasContent("10.0.0.0/16");

      seed.deleteAndAwaitGone(infrastructure);
      assertThat(directory.resolve(seed.namespace() + ".network")).doesNotExist();
    }
  }

  @Test
  @WithSeed
  @Tag("slow")
  void thePlainControllerIsShortAndSurvivesFaults() throws Exception {
    String source = blocks(ROOT.resolve("docs/plain-controllers.md")).get(0);
    assertThat(source.lines().count()).isLessThanOrEqualTo(40);
    compile(List.of(source));

    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {directory.toUri().toURL()}, getClass().getClassLoader())) {
      Controller controller =
          (Controller) loader.loadClass("Greeting").getMethod("controller").invoke(null);
      FaultSweep.of("a Greeting", run -> lifeOfAGreeting(run, controller)).run();
    }
  }

  @Test
  void allExamplesCompileTogether() throws IOException {
    List<String> sources = new ArrayList<>();
    for (Path page : pages()) {
      sources.addAll(blocks(page));
    }

    assertThat(sources).hasSizeGreaterThan(5);
    compile(sources);
  }

  /** {@code tests/hosts} compiles and runs those examples. */
  @Test
  void eachBlockForAFrameworkIsAFileOfAnExample() throws IOException {
    List<String> examples = new ArrayList<>();
    for (String host : List.of("spring-boot-operator", "quarkus-operator")) {
      try (Stream<Path> files = Files.walk(ROOT.resolve("examples/" + host + "/src"))) {
        for (Path file : files.filter(path -> path.toString().endsWith(".java")).toList()) {
          examples.add(Files.readString(file).replaceFirst("^package .*\\s+", ""));
        }
      }
    }
    List<String> shown = new ArrayList<>();
    for (Path page : pages()) {
      shown.addAll(JavaSources.frameworkBlocksOf(Files.readString(page)));
    }

    assertThat(shown).isNotEmpty().isSubsetOf(examples);
  }

  @Test
  void theArchetypesSourcesCompile() throws IOException {
    List<String> sources = new ArrayList<>();
    try (Stream<Path> files = Files.walk(ROOT.resolve(ARCHETYPE_SOURCES))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".java")).toList()) {
        sources.add(Files.readString(file).replace("${package}", "com.example"));
      }
    }

    compile(sources);
    assertThat(directory.resolve("com/example/ProviderTest.class")).exists();
    assertThat(directory.resolve("com/example/ServiceExtensionTest.class")).exists();
    assertThat(directory.resolve("com/example/ControlPlaneEnsurerTest.class")).exists();
  }

  @Test
  void everyLinkLeadsToAFileAndAHeading() throws IOException {
    for (Path page : pages()) {
      for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        assertThat(target).as("a link in %s", page).exists();
        if (link.group(2) != null) {
          assertThat(Files.readAllLines(target))
              .as("a link in %s", page)
              .filteredOn(line -> line.startsWith("#"))
              .map(line -> line.replaceFirst("#+ ", "").toLowerCase(Locale.ROOT).replace(' ', '-'))
              .contains(link.group(2));
        }
      }
    }
  }

  /** Creates, changes and deletes a Greeting, and returns what its ConfigMap said after each. */
  private static List<Optional<String>> lifeOfAGreeting(FaultRun run, Controller controller) {
    ApiClient api = ApiClient.of(run.seed().client());
    ResourceKind<AnyObject> kind = ResourceKind.untyped(controller.kinds().get(0));
    ObjectKey key = new ObjectKey(run.seed().namespace(), "hello");
    Supplier<Optional<AnyObject>> greeting = () -> api.get(kind, key);
    Supplier<Optional<String>> text =
        () -> api.get(ConfigMap.class, key).map(map -> map.getData().get("text"));
    run.start(() -> controller);
    run.always(
        "the ConfigMap exists only while a finalizer holds its Greeting",
        () ->
            text.get().isEmpty()
                || greeting.get().filter(it -> !it.finalizers().isEmpty()).isPresent());
    run.otherWriter(
        () -> greeting.get().ifPresent(it -> api.writer(it).setAnnotation("other", "writer")),
        () -> greeting.get().map(it -> it.annotations().containsKey("other")).orElse(true));
    run.arm();

    List<Optional<String>> said = new ArrayList<>();
    for (String name : List.of("seed", "shoot")) {
      api.createOrPatch(kind, key, json -> json.putObject("spec").put("name", name));
      run.waitUntil(
          name + " is greeted",
          () ->
              greeting
                  .get()
                  .flatMap(it -> it.field(String.class, "status", "greeted"))
                  .equals(Optional.of(name)));
      run.settle();
      said.add(text.get());
    }
    api.delete(greeting.get().orElseThrow());
    run.waitUntil("the Greeting is gone", () -> greeting.get().isEmpty());
    run.disarm();
    said.add(text.get());

    assertThat(said)
        .containsExactly(Optional.of("Hello, seed"), Optional.of("Hello, shoot"), Optional.empty());
    return said;
  }

  private static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(
              docs,
              Stream.of("README.md", "CONTRIBUTING.md", "CHANGELOG.md", "examples/README.md")
                  .map(ROOT::resolve))
          .toList();
    }
  }

  private static List<String> blocks(Path page) throws IOException {
    return JavaSources.blocksOf(Files.readString(page));
  }

  private void compile(List<String> sources) throws IOException {
    JavaSources.compile(
        sources, directory, "-Xlint:all,-classfile,-processing,-try,-path", "-Werror");
  }
}
