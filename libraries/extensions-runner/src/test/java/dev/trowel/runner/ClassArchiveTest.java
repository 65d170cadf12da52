package dev.trowel.runner;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.io.Resources;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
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
    // A build may keep the resources apart from the classes.
    String list = "META-INF/trowel/classes.list";
    try (var jar = new JarOutputStream(Files.newOutputStream(lib.resolve("resources.jar")))) {
      jar.putNextEntry(new JarEntry(list));
      Resources.copy(Resources.getResource(list), jar);
    }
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
  void theScriptMakesItOnceAndRenewsAStaleOne() throws Exception {
    assertThat(start("cache", LOGGED)).contains(FROM_ARCHIVE);
    FileTime made = Files.getLastModifiedTime(archive());

    assertThat(start("cache", "")).isEqualTo("a b|*\n");
    assertThat(Files.getLastModifiedTime(archive())).isEqualTo(made);

    Files.createFile(directory.resolve("app/lib/notes"));
    assertThat(start("cache", LOGGED)).contains(FROM_ARCHIVE);
    assertThat(Files.getLastModifiedTime(archive())).isGreaterThan(made);
  }

  @Test
  void aDamagedArchiveIsReplaced() throws Exception {
    start("cache", "");
    byte[] whole = Files.readAllBytes(archive());
    byte[] zeroed = whole.clone();
    Arrays.fill(zeroed, 1 << 20, 2 << 20, (byte) 0);

    for (byte[] damaged : List.of(Arrays.copyOf(whole, whole.length / 2), zeroed, new byte[0])) {
      Path archive = archive();
      Files.delete(archive);
      Files.write(archive, damaged);

      assertThat(start("cache", LOGGED)).contains(FROM_ARCHIVE);
    }
  }

  @Test
  void aSignalWhileItIsMadeEndsAllProcessesAndLeavesNoFile() throws Exception {
    Process script = script("cache", "").start();
    List<ProcessHandle> helpers = awaitBothJvms(script);

    script.destroy();

    assertThat(script.waitFor()).isEqualTo(143);
    assertThat(helpers).noneMatch(ProcessHandle::isAlive);
    assertThat(directory.resolve("cache")).isEmptyDirectory();
  }

  @Test
  void whatAKilledStartLeftIsRemovedByTheNext() throws Exception {
    Process script = script("cache", "").start();
    List<ProcessHandle> helpers = awaitBothJvms(script);
    // The script outlives the JVMs here, and must not conclude that no archive can be made.
    helpers.forEach(ProcessHandle::destroyForcibly);
    script.waitFor();

    assertThat(start("cache", LOGGED)).contains(FROM_ARCHIVE);
    assertThat(directory.resolve("cache").toFile().list())
        .allMatch(name -> name.matches("classes-\\d+\\.(jsa|cksum)"));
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

  private static List<ProcessHandle> awaitBothJvms(Process script) {
    return await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(10))
        .until(
            () -> script.descendants().toList(),
            found ->
                found.stream()
                    .anyMatch(it -> it.info().commandLine().orElse("").contains("-Xshare:dump")));
  }

  private Path archive() throws IOException {
    try (Stream<Path> files = Files.list(directory.resolve("cache"))) {
      return files.filter(file -> file.toString().endsWith(".jsa")).collect(onlyElement());
    }
  }

  private String start(String cache, String options) throws Exception {
    return run(script(cache, options));
  }

  private ProcessBuilder script(String cache, String options) {
    return process(
        Map.of("JAVA_OPTS", options),
        ROOT.resolve("scripts/start-java").toString(),
        cache,
        "app/lib/*",
        Program.class.getName(),
        "a b",
        "*");
  }

  private String run(Map<String, String> variables, String... command) throws Exception {
    return run(process(variables, command));
  }

  private ProcessBuilder process(Map<String, String> variables, String... command) {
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
    return builder;
  }

  private static String run(ProcessBuilder builder) throws Exception {
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  private static Path placeOf(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
