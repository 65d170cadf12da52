package dev.trowel.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive as the start script and the Dockerfile make and use it. */
@Tag("slow")
class ClassArchiveTest {
  private static final Path ROOT = Path.of(System.getProperty("trowel.root"));
  private static final String LOGGED = "-Xlog:class+load";
  private static final String FROM_ARCHIVE = "UsageException source: shared objects file";

  static final class Program {
    public static void main(String[] args) throws ClassNotFoundException {
      Class.forName("dev.trowel.runner.internal.UsageException");
      System.out.println(String.join("|", args));
    }
  }

  @TempDir Path directory;

  @BeforeEach
  void packAProgram() throws Exception {
    Path lib = Files.createDirectories(directory.resolve("app/lib"));
    Files.copy(placeOf(Resources.class), lib.resolve("guava.jar"));
    String program = Program.class.getName().replace('.', '/') + ".class";
    assertThat(
            ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(
                    System.out,
                    System.err,
                    "cf",
                    lib.resolve("program.jar").toString(),
                    "-C",
                    placeOf(ClassArchive.class).toString(),
                    ".",
                    "-C",
                    placeOf(Program.class).toString(),
                    program))
        .isZero();
  }

  @Test
  void theScriptMakesItOnceSurvivesADamagedOneAndRenewsAStaleOne() throws Exception {
    assertThat(start("cache", LOGGED)).contains(FROM_ARCHIVE);
    File[] made = directory.resolve("cache").toFile().listFiles();
    assertThat(made).hasSize(1);

    Files.delete(made[0].toPath());
    Files.writeString(made[0].toPath(), "damaged");
    assertThat(start("cache", "")).isEqualTo("a b|*\n");
    assertThat(made[0]).hasContent("damaged");

    Files.createFile(directory.resolve("app/lib/notes"));
    assertThat(start("cache", LOGGED)).contains(FROM_ARCHIVE);
  }

  @Test
  void whereNothingCanBeWrittenTheProgramStartsWithout() throws Exception {
    Files.createFile(directory.resolve("file"));

    assertThat(start("file/cache", "")).isEqualTo("a b|*\n");
  }

  @Test
  void theDockerfilesCommandsGiveAProgramThatUsesIt() throws Exception {
    String commands =
        Files.readString(ROOT.resolve("deploy/Dockerfile"))
            .replace("\\\n", "")
            .lines()
            .filter(line -> line.startsWith("RUN "))
            .findFirst()
            .orElseThrow()
            .substring(4)
            .replace("/app/", "app/");
    run(Map.of("MAIN_CLASS", Program.class.getName()), "sh", "-c", commands);

    assertThat(
            run(
                Map.of("_JAVA_OPTIONS", LOGGED),
                "sh",
                "-c",
                "java @\"$0\" @app/java.args",
                ROOT.resolve("scripts/jvm.options").toString()))
        .contains(FROM_ARCHIVE);
  }

  private String start(String cache, String options) throws Exception {
    return run(
        Map.of("JAVA_OPTS", options),
        ROOT.resolve("scripts/start-java").toString(),
        cache,
        "app/lib/*",
        Program.class.getName(),
        "a b",
        "*");
  }

  private String run(Map<String, String> variables, String... command) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.contains("JAVA_"));
    builder
        .environment()
        .put(
            "PATH",
            Path.of(System.getProperty("java.home"), "bin")
                + File.pathSeparator
                + System.getenv("PATH"));
    builder.environment().putAll(variables);
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  private static Path placeOf(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
