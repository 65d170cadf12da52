package dev.trowel.benchmarks;

import static dev.trowel.benchmarks.Figures.median;

import dev.trowel.infrastructure.Infrastructure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the contenders on one full seed. They take turns, since a machine's speed drifts. */
@Command(
    name = "seed",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "Trowel and Go on a full seed.")
final class Comparison implements Callable<Integer> {
  private static final int LATENCY_SAMPLES = 100;

  @Option(names = "--objects", description = "Shoots.")
  int objects = 250;

  @Option(names = "--profile-kb", split = ",", description = "The sizes of a CloudProfile to try.")
  List<Integer> profileKilobytes = List.of(1, 30, 300);

  @Option(names = "--profiles", description = "How the profiles differ: ${COMPLETION-CANDIDATES}.")
  Fixtures.Variety variety = Fixtures.Variety.THREE;

  @Option(names = "--limit-mib", description = "The container's memory limit that the JVM is told.")
  int limitMiB;

  @Option(names = "--workers", description = "Objects that are served at once.")
  int workers = 5;

  @Option(names = "--rounds", description = "Warm rounds, of which the median counts.")
  int rounds = 5;

  @Option(names = "--turns", description = "How often each runs, of which the median counts.")
  int turns = 3;

  @Mixin Contender.Choice choice = new Contender.Choice();

  @Override
  public Integer call() throws Exception {
    List<Contender> contenders = choice.build();
    for (int kilobytes : profileKilobytes) {
      Figures figures = new Figures();
      try (FullSeed seed = new FullSeed(Infrastructure.class, objects, kilobytes, variety)) {
        for (int turn = 0; turn < turns; turn++) {
          for (Contender contender : contenders) {
            measure(contender, seed, figures.column(contender.name()));
          }
        }
      }
      figures.print(
          "%d shoots, profiles of %d KB, %d workers".formatted(objects, kilobytes, workers));
    }
    return 0;
  }

  private void measure(Contender contender, FullSeed seed, Figures.Column figures)
      throws Exception {
    seed.recreate();
    long requests = seed.requestsSoFar();
    long start = System.nanoTime();
    try (Subject subject =
        new Subject(
            limitMiB == 0 ? Map.of() : Map.of("JAVA_OPTS", "-XX:MaxRAM=" + limitMiB + "m"),
            contender.script(),
            "--kubeconfig",
            seed.kubeconfig().toString(),
            "--workers",
            Integer.toString(workers))) {
      List<Long> created = seed.awaitSuccesses(subject, objects);
      figures.add("Start to the first Succeeded, s", (created.get(0) - start) / 1e9);
      figures.add("Start to the last Succeeded, s", (Collections.max(created) - start) / 1e9);
      figures.add("CPU until then, s", subject.cpuSeconds());
      figures.add(
          "Requests until then, for each object",
          (double) (seed.requestsSoFar() - requests) / objects);
      warm(subject, seed, figures);
      List<Double> latencies = new ArrayList<>();
      for (int i = 0; i < LATENCY_SAMPLES; i++) {
        long asked = System.nanoTime();
        seed.request(seed.keys().get(i % objects));
        latencies.add((seed.awaitSuccesses(subject, 1).get(0) - asked) / 1e6);
      }
      figures.add("Idle latency, median, ms", median(latencies));
      Thread.sleep(3000);
      subject.noteMemory(figures);
    }
  }

  private void warm(Subject subject, FullSeed seed, Figures.Column figures) {
    List<Double> rates = new ArrayList<>();
    List<Double> costs = new ArrayList<>();
    long requests = seed.requestsSoFar();
    for (int round = 0; round < rounds; round++) {
      double cpu = subject.cpuSeconds();
      long start = System.nanoTime();
      seed.requestAll();
      rates.add(objects * 1e9 / (Collections.max(seed.awaitSuccesses(subject, objects)) - start));
      costs.add(1000 * (subject.cpuSeconds() - cpu) / objects);
    }
    figures.add("Warm operations a second", median(rates));
    figures.add("CPU for each operation, ms", median(costs));
    // Less the gardenlet's own patch.
    figures.add(
        "Requests for each operation",
        (double) (seed.requestsSoFar() - requests) / (rounds * objects) - 1);
  }
}
