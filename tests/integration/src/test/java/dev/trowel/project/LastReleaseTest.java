package dev.trowel.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A program that follows the last release's docs still compiles. The sources are read from the
 * commit in {@code scripts/last-release}, so that no change to today's docs can hide a break.
 */
class LastReleaseTest {
  private static final Path ROOT = Path.of(System.getProperty("trowel.root"));
  private static String release;

  @TempDir Path directory;

  @BeforeAll
  static void findTheRelease() throws Exception {
    release = Files.readString(ROOT.resolve("scripts/last-release")).strip();
    boolean hasHistory =
        Files.exists(ROOT.resolve(".git"))
            && git("rev-parse", "--is-shallow-repository").strip().equals("false");
    assumeTrue(hasHistory, "this test needs a clone with its history; run git fetch --unshallow");
  }

  @Test
  void theJavaBlocksOfItsDocsCompile() throws Exception {
    List<String> blocks =
        releasedFiles(".md", "README.md", "docs").stream()
            .flatMap(page -> JavaSources.blocksOf(page).stream())
            .toList();

    assertThat(blocks).hasSizeGreaterThan(5);
    JavaSources.compile(blocks, directory);
  }

  @Test
  void itsLocalProviderCompilesWithItsTests() throws Exception {
    JavaSources.compile(releasedFiles(".java", "examples/local-provider/src"), directory);

    assertThat(directory.resolve("dev/trowel/examples/local/LocalProviderTest.class")).exists();
  }

  /** The text of each file with that ending below those paths, as it was released. */
  private static List<String> releasedFiles(String ending, String... paths) throws Exception {
    List<String> texts = new ArrayList<>();
    for (String path : paths) {
      for (String file : git("ls-tree", "-r", "--name-only", release, path).lines().toList()) {
        if (file.endsWith(ending) && !file.endsWith("/package-info.java")) {
          texts.add(git("show", release + ":" + file));
        }
      }
    }
    return texts;
  }

  private static String git(String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of("git", "-C", ROOT.toString()));
    command.addAll(List.of(arguments));
    Process git = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(git.getInputStream().readAllBytes(), UTF_8);
    assertThat(git.waitFor()).as("%s: %s", command, output).isZero();
    return output;
  }
}
