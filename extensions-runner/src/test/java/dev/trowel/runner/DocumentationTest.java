package dev.trowel.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.core.model.OperationType;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Java in the README and the guide is compiled as it stands. */
class DocumentationTest {
  private static final Pattern JAVA_BLOCK =
      Pattern.compile("^```java\n(.*?)^```", Pattern.DOTALL | Pattern.MULTILINE);

  @TempDir Path directory;

  @Test
  void theReadmesProviderIsShortAndCompiles() throws IOException {
    String provider = blocks("README.md").get(0);

    assertThat(provider.lines().count()).isLessThanOrEqualTo(40);
    assertThat(provider).contains("public static void main");
    compile(List.of(provider));
  }

  @Test
  @WithSeed
  void theReadmesProviderWorks(TestSeed seed) throws IOException {
    compile(blocks("README.md").subList(0, 1));
    seed.install(Infrastructure.class);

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
  void theGuidesExamplesCompileTogether() throws IOException {
    compile(blocks("docs/write-a-provider.md"));
  }

  private static List<String> blocks(String page) throws IOException {
    return JAVA_BLOCK
        .matcher(Files.readString(Path.of(System.getProperty("trowel.root"), page)))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  private void compile(List<String> sources) throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-Xlint:all,-classfile,-processing,-try,-path",
                "-Werror",
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                directory.toString()));
    for (String source : sources) {
      String type =
          Pattern.compile("^(?:\\w+ )*?(?:class|record|interface) (\\w+)", Pattern.MULTILINE)
              .matcher(source)
              .results()
              .findFirst()
              .orElseThrow()
              .group(1);
      arguments.add(Files.writeString(directory.resolve(type + ".java"), source).toString());
    }
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    int result =
        ToolProvider.getSystemJavaCompiler()
            .run(null, messages, messages, arguments.toArray(String[]::new));
    assertThat(result).as("%s", messages.toString(UTF_8)).isZero();
  }
}
