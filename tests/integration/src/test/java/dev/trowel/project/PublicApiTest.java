package dev.trowel.project;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules for the libraries' public types that can be checked by reading their sources. */
class PublicApiTest {
  private static final Path ROOT = Path.of(System.getProperty("trowel.root"));
  private static final Pattern LIBRARY =
      Pattern.compile("<module>((?!cli<|examples/|benchmarks/|tests/)[^<]+)</module>");

  @Test
  void noTwoPublicTypesShareAName() throws IOException {
    var byName =
        sourcesThatMatch("(?m)^public ").stream()
            .filter(file -> !file.getParent().toString().contains("internal"))
            .collect(groupingBy(file -> file.getFileName().toString()));
    List<String> sharingAName =
        byName.values().stream()
            .filter(files -> files.size() > 1)
            .flatMap(List::stream)
            .map(file -> file.toString().replaceFirst(".*/dev/trowel/", ""))
            .toList();

    // Programs that follow the released docs depend on both types of each of these names.
    assertThat(sharingAName)
        .containsExactlyInAnyOrder(
            "components/secrets/CaRotation.java",
            "testkit/CaRotation.java",
            "runner/Flags.java",
            "webhook/edit/Flags.java");
  }

  @Test
  void nothingIsDeprecated() throws IOException {
    assertThat(sourcesThatMatch("@[Dd]eprecated\\b")).isEmpty();
  }

  private static List<Path> sourcesThatMatch(String regex) throws IOException {
    Pattern wanted = Pattern.compile(regex);
    List<Path> found = new ArrayList<>();
    for (var module :
        LIBRARY.matcher(Files.readString(ROOT.resolve("pom.xml"))).results().toList()) {
      Path sources = ROOT.resolve(module.group(1)).resolve("src/main/java");
      if (Files.isDirectory(sources)) {
        try (Stream<Path> files = Files.walk(sources)) {
          for (Path file : files.filter(Files::isRegularFile).toList()) {
            if (wanted.matcher(Files.readString(file)).find()) {
              found.add(ROOT.relativize(file));
            }
          }
        }
      }
    }
    return found;
  }
}
