package dev.trowel.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** Records which classes a start loads, for {@code ClassArchive}. */
@Command(
    name = "classes",
    mixinStandardHelpOptions = true,
    description = "Rewrites the runner's list of the classes to archive. Run it on JDK 17.")
final class ClassList implements Callable<Integer> {
  private static final String SCRIPT = "examples/scripted-provider/run";
  private static final String LIST =
      "libraries/extensions-runner/src/main/resources/META-INF/trowel/classes.list";

  @Override
  public Integer call() throws IOException {
    Subject.build(SCRIPT);
    Path loaded = Files.createTempFile("trowel-classes", ".list");
    try (FullSeed seed = new FullSeed(20, 300)) {
      seed.recreate();
      try (Subject subject =
          new Subject(
              Map.of("JAVA_OPTS", "-Xshare:off -XX:DumpLoadedClassList=" + loaded),
              SCRIPT,
              "--kubeconfig=" + seed.kubeconfig())) {
        var unused = seed.awaitSuccesses(subject, seed.keys().size());
      }
    }
    List<String> entries =
        Files.readAllLines(loaded).stream()
            .filter(line -> !line.matches("#.*|.*dev/trowel/examples/.*"))
            .distinct()
            .sorted()
            .toList();
    Files.write(
        Subject.root().resolve(LIST),
        Stream.concat(Stream.of("# Written by: benchmarks/run classes"), entries.stream())
            .toList());
    Files.delete(loaded);
    System.out.println(entries.size() + " entries in " + LIST);
    return 0;
  }
}
