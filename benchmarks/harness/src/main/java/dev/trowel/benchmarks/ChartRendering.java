package dev.trowel.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Splitter;
import dev.trowel.core.internal.shared.manifest.ManifestReader;
import dev.trowel.helm.HelmChart;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Renders a chart with {@code extensions-helm} and with the program {@code helm}. Linux only. */
@Command(
    name = "charts",
    mixinStandardHelpOptions = true,
    description = "The time of a render beside helm template, and memory over many renders.")
final class ChartRendering implements Callable<Integer> {
  private static final int PAIRS = 20;
  private static final int TICK_MILLIS = 10;

  @Option(names = "--chart", description = "A chart's folder. Default: the network example's.")
  Path folder =
      Path.of(
          System.getenv().getOrDefault("TROWEL_ROOT", "."),
          "examples/network-extension/src/main/resources/charts/pod-network");

  @Option(names = "--renders", description = "Default: 2000.")
  int renders = 2000;

  /** Milliseconds. The CPU time is that of this process and of all that it has started. */
  private record Cost(double wall, double cpu) {
    static Cost of(Callable<?> work) throws Exception {
      double cpu = cpuMillis();
      long start = System.nanoTime();
      work.call();
      return new Cost((System.nanoTime() - start) / 1e6, cpuMillis() - cpu);
    }

    Cost plus(Cost other) {
      return new Cost(wall + other.wall, cpu + other.cpu);
    }
  }

  @Override
  public Integer call() throws Exception {
    int expected = helmTemplate();
    double before = residentMib(ProcessHandle.current());
    HelmChart chart = load();
    Cost first = Cost.of(() -> render(chart, 0));
    checkState(render(chart, 0) == expected, "helm template gives another number of objects");
    System.out.printf(
        "%d objects. The first render, with the engine's start: %.0f ms, %.0f ms of CPU%n",
        expected, first.wall, first.cpu);
    System.out.printf(
        "Memory that it adds: %.0f MiB in this JVM, %.0f MiB in the engine%n",
        residentMib(ProcessHandle.current()) - before, engineMib());

    // In turns, so that both see the same load on the machine.
    Cost ours = new Cost(0, 0);
    Cost theirs = new Cost(0, 0);
    for (int i = 0; i < PAIRS; i++) {
      ours = ours.plus(Cost.of(() -> render(chart, 0)));
      theirs = theirs.plus(Cost.of(this::helmTemplate));
    }
    System.out.printf(
        "A render: %.0f ms, %.0f ms of CPU. helm template: %.0f ms, %.0f ms of CPU. Ratios: %.2f,"
            + " %.2f%n",
        ours.wall / PAIRS,
        ours.cpu / PAIRS,
        theirs.wall / PAIRS,
        theirs.cpu / PAIRS,
        ours.wall / theirs.wall,
        ours.cpu / theirs.cpu);

    double enginePeak = 0;
    for (int done = 1; done <= renders; done++) {
      render(chart, done);
      if (done % 10 == 0) {
        enginePeak = Math.max(enginePeak, engineMib());
      }
      if (done % 500 == 0) {
        System.out.printf(
            "After %4d renders: this JVM %.0f MiB, the engine's peak in the last 500 %.0f MiB%n",
            done, residentMib(ProcessHandle.current()), enginePeak);
        enginePeak = 0;
      }
    }
    return 0;
  }

  private HelmChart load() throws IOException {
    Path chart = folder.toAbsolutePath().normalize();
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {chart.resolve("..").normalize().toUri().toURL()})) {
      Thread.currentThread().setContextClassLoader(loader);
      return HelmChart.load(String.valueOf(chart.getFileName()));
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  private static int render(HelmChart chart, int number) throws InterruptedException {
    return chart.objects("kube-system", "1.34.0", Map.of("render", number)).size();
  }

  /** The output is parsed too, as a render's is. */
  private int helmTemplate() throws IOException, InterruptedException {
    Process helm =
        new ProcessBuilder(
                "helm",
                "template",
                folder.toString(),
                "--include-crds",
                "--no-hooks",
                "--namespace=kube-system",
                "--kube-version=1.34.0")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    List<Object> objects = new ArrayList<>();
    ManifestReader.parse("helm", helm.getInputStream(), manifest -> objects.add(manifest.json()));
    checkState(helm.waitFor() == 0, "helm template failed");
    return objects.size();
  }

  private static double cpuMillis() throws IOException {
    String stat = Files.readString(Path.of("/proc/self/stat"));
    // The user and system times of this process, and then those of its children that have ended.
    long ticks =
        Splitter.on(' ')
            .splitToList(stat.substring(stat.lastIndexOf(')') + 2))
            .subList(11, 15)
            .stream()
            .mapToLong(Long::parseLong)
            .sum();
    return ticks * TICK_MILLIS
        + ProcessHandle.current()
            .children()
            .mapToLong(child -> child.info().totalCpuDuration().orElse(Duration.ZERO).toMillis())
            .sum();
  }

  private static double engineMib() throws IOException {
    double sum = 0;
    for (ProcessHandle child : ProcessHandle.current().children().toList()) {
      sum += residentMib(child);
    }
    return sum;
  }

  private static double residentMib(ProcessHandle process) throws IOException {
    return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
            .filter(line -> line.startsWith("VmRSS:"))
            .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
            .sum()
        / 1024.0;
  }
}
