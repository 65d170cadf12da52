package dev.trowel.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Finds the Java in a page of the docs, and compiles it against today's libraries. */
final class JavaSources {
  private static final Pattern JAVA_BLOCK =
      Pattern.compile("^```java\n(.*?)^```", Pattern.DOTALL | Pattern.MULTILINE);
  private static final Pattern TYPE =
      Pattern.compile("^(?:\\w+ )*?(?:class|record|interface|enum) (\\w+)", Pattern.MULTILINE);
  private static final Pattern FRAMEWORK =
      Pattern.compile("import (org\\.springframework|io\\.quarkus)\\.");

  private JavaSources() {}

  /** The blocks that need no framework. */
  static List<String> blocksOf(String markdown) {
    return allBlocksOf(markdown).filter(FRAMEWORK.asPredicate().negate()).toList();
  }

  /** The blocks for Spring Boot and Quarkus, which are not on this class path. */
  static List<String> frameworkBlocksOf(String markdown) {
    return allBlocksOf(markdown).filter(FRAMEWORK.asPredicate()).toList();
  }

  private static Stream<String> allBlocksOf(String markdown) {
    return JAVA_BLOCK.matcher(markdown).results().map(block -> block.group(1));
  }

  /** Compiles whole classes into a directory, and fails with the compiler's messages. */
  static void compile(List<String> sources, Path directory, String... options) throws IOException {
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.addAll(List.of("-proc:none", "-encoding", "UTF-8", "-d", directory.toString()));
    arguments.addAll(List.of("-cp", System.getProperty("java.class.path")));
    for (String source : sources) {
      String type =
          TYPE.matcher(source)
              .results()
              .findFirst()
              .orElseThrow(() -> new AssertionError("not a whole class:\n" + source))
              .group(1);
      // Two pages may show classes of one name, which the compiler must then see and report.
      Path file = Files.createTempDirectory(directory, "source").resolve(type + ".java");
      arguments.add(Files.writeString(file, source).toString());
    }
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    int result =
        ToolProvider.getSystemJavaCompiler()
            .run(null, messages, messages, arguments.toArray(String[]::new));
    assertThat(result).as("%s", messages.toString(UTF_8)).isZero();
  }
}
