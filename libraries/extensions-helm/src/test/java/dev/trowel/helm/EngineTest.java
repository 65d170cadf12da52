package dev.trowel.helm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class EngineTest {
  private static final Duration LONG = Duration.ofMinutes(2);
  private static final Chart ECHO = Charts.withData("{text: '{{ .Values.text }}'}");
  private static final Chart ENDLESS =
      Charts.withData(
          "{{ $n := until 9999 }}{{ range $n }}{{ range $n }}{{ range $n }}{{ end }}{{ end }}{{ end"
              + " }}");

  @TempDir Path temporary;

  @Test
  void callersAtTheSameTimeGetTheirOwnObjectsFromProcessesThatAreReplaced() throws Exception {
    ExecutorService callers = Executors.newFixedThreadPool(4);
    try (Engine engine = new Engine(temporary, 15, LONG, LONG)) {
      echo(engine, "first");
      ProcessHandle first = process();

      List<Future<String>> answers =
          IntStream.range(0, 20)
              .mapToObj(i -> callers.submit(() -> echo(engine, "text-" + i)))
              .toList();

      for (int i = 0; i < answers.size(); i++) {
        assertThat(answers.get(i).get()).isEqualTo("text-" + i);
      }
      assertThat(process()).isNotEqualTo(first);
      assertThat(fileNames())
          .doesNotContain(EngineMain.VALUES)
          .noneMatch(it -> it.startsWith("helm-"));
    } finally {
      callers.shutdownNow();
    }
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void anIdleProcessEndsAndTheNextRenderStartsAnother() throws Exception {
    try (Engine engine = new Engine(temporary, 100, Duration.ofSeconds(1), LONG)) {
      echo(engine, "before");

      await().atMost(LONG).until(() -> processes().findAny().isEmpty());

      assertThat(temporary).isEmptyDirectory();
      assertThat(echo(engine, "after")).isEqualTo("after");
    }
  }

  @Test
  void anEndlessTemplateIsEndedByAnInterruptOrTheLimit() throws Exception {
    try (Engine engine = new Engine(temporary, 100, LONG, LONG)) {
      echo(engine, "before");
      ExecutorService caller = Executors.newSingleThreadExecutor();
      Future<?> endless = caller.submit(() -> render(engine, ENDLESS, "a"));
      await().atMost(LONG).until(() -> fileNames().contains(EngineMain.VALUES));

      caller.shutdownNow();

      assertThatThrownBy(endless::get).hasCauseInstanceOf(InterruptedException.class);
      assertThat(processes()).isEmpty();
      assertThat(echo(engine, "after")).isEqualTo("after");
    }
    try (Engine engine = new Engine(temporary, 100, LONG, Duration.ofSeconds(1))) {
      assertThatThrownBy(() -> render(engine, ENDLESS, "a"))
          .hasMessage("the chart charts/demo was not rendered within 1 s");
      assertThat(processes()).isEmpty();
    }
  }

  @Test
  void aMissingTemporaryDirectoryIsNamed() {
    try (Engine engine = new Engine(temporary.resolve("absent"), 100, LONG, LONG)) {
      assertThatThrownBy(() -> echo(engine, "a"))
          .hasMessageContaining(
              "needs to write and execute files in " + temporary.resolve("absent"));
    }
  }

  /** With Helm in its own process, a JVM would ignore the signal and print the value. */
  @Test
  void aProgramThatHasRenderedStillEndsOnSigtermAndLeavesNothing() throws Exception {
    Process program =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + temporary,
                "-Dfile.encoding=US-ASCII",
                "-cp",
                System.getProperty("java.class.path"),
                Program.class.getName())
            .redirectErrorStream(true)
            .start();
    try (BufferedReader output = program.inputReader(UTF_8)) {
      assertThat(output.readLine()).isEqualTo("intact: true");
      ProcessHandle engine = program.children().findFirst().orElseThrow();

      program.toHandle().destroy();

      assertThat(output.readLine()).isNull();
      assertThat(program.waitFor()).isEqualTo(143);
      await().atMost(LONG).until(() -> temporary.toFile().list().length == 0);
      await().atMost(LONG).until(() -> engine.info().command().isEmpty());
    } finally {
      program.destroyForcibly();
    }
  }

  static final class Program {
    private Program() {}

    public static void main(String[] args) throws Exception {
      // Helm warns of a value that replaces a table.
      Chart chart =
          Charts.of(
              Map.of(
                  "values.yaml",
                  "table: {inner: {a: b}}",
                  "templates/map.yaml",
                  Charts.HEAD + "data: {text: é}"));
      String text =
          new HelmChart(chart, "demo", Engine.SHARED)
                  .objects("default", "1.33.0", Map.of("table", Map.of("inner", "hunter2")))
                  .toString()
              + echo(Engine.SHARED, "é");
      System.out.println("intact: " + text.endsWith("é"));
      System.in.read();
    }
  }

  private static String echo(Engine engine, String text) throws InterruptedException {
    return render(engine, ECHO, text);
  }

  private static String render(Engine engine, Chart chart, String text)
      throws InterruptedException {
    return new HelmChart(chart, "demo", engine)
        .objects("default", "1.33.0", Map.of("text", text))
        .get(0)
        .field(String.class, "data", "text")
        .orElseThrow();
  }

  private List<String> fileNames() throws Exception {
    try (Stream<Path> files = Files.walk(temporary, 2)) {
      return files.map(file -> file.getFileName().toString()).toList();
    }
  }

  private ProcessHandle process() {
    return processes().findFirst().orElseThrow();
  }

  private Stream<ProcessHandle> processes() {
    return ProcessHandle.current()
        .children()
        .filter(child -> child.info().commandLine().orElse("").contains(temporary.toString()));
  }
}
