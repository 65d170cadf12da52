package dev.trowel.benchmarks;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.math.Quantiles;
import dev.trowel.infrastructure.Infrastructure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Runs Trowel and its references on one full seed. They take turns, since a machine's speed drifts.
 */
@Command(
    name = "seed",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "Trowel, the floor and the baseline on a full seed. This is the default.")
final class Comparison implements Callable<Integer> {
  private static final int LATENCY_SAMPLES = 100;

  enum Contender {
    TROWEL("examples/scripted-provider/run"),
    FLOOR("benchmarks/harness/floor"),
    BASELINE("benchmarks/baseline/run");

    final String script;

    Contender(String script) {
      this.script = script;
    }
  }

  @Option(names = "--objects", description = "Shoots.")
  int objects = 250;

  @Option(names = "--profile-kb", description = "The size of a CloudProfile.")
  int profileKilobytes = 300;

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

  @Option(names = "--only", split = ",", description = "Any of ${COMPLETION-CANDIDATES}.")
  List<Contender> contenders = List.of(Contender.values());

  @Override
  public Integer call() throws Exception {
    for (Contender contender : contenders) {
      Subject.build(contender.script);
    }
    ListMultimap<Contender, Map<String, Double>> runs = ArrayListMultimap.create();
    try (FullSeed seed = new FullSeed(Infrastructure.class, objects, profileKilobytes, variety)) {
      for (int turn = 0; turn < turns; turn++) {
        for (Contender contender : contenders) {
          runs.put(contender, measure(contender, seed));
        }
      }
    }
    System.out.printf(
        "%-38s", "%d shoots, %d KB, %d workers".formatted(objects, profileKilobytes, workers));
    contenders.forEach(contender -> System.out.printf("%10s", contender));
    for (String row : runs.get(contenders.get(0)).get(0).keySet()) {
      System.out.printf("%n%-38s", row);
      for (Contender contender : contenders) {
        List<Double> values = runs.get(contender).stream().map(run -> run.get(row)).toList();
        System.out.printf(Locale.ROOT, "%10.2f", median(values));
      }
    }
    System.out.println();
    return 0;
  }

  private Map<String, Double> measure(Contender contender, FullSeed seed) throws Exception {
    Map<String, Double> figures = new LinkedHashMap<>();
    seed.recreate();
    long requests = seed.requestsSoFar();
    long start = System.nanoTime();
    try (Subject subject =
        new Subject(
            limitMiB == 0 ? Map.of() : Map.of("JAVA_OPTS", "-XX:MaxRAM=" + limitMiB + "m"),
            contender.script,
            "--kubeconfig",
            seed.kubeconfig().toString(),
            "--workers",
            Integer.toString(workers))) {
      List<Long> created = seed.awaitSuccesses(subject, objects);
      figures.put("Start to the first Succeeded, s", (created.get(0) - start) / 1e9);
      figures.put("Start to the last Succeeded, s", (Collections.max(created) - start) / 1e9);
      figures.put("CPU until then, s", subject.cpuSeconds());
      figures.put(
          "Requests until then, for each object",
          (double) (seed.requestsSoFar() - requests) / objects);
      warm(subject, seed, figures);
      List<Double> latencies = new ArrayList<>();
      for (int i = 0; i < LATENCY_SAMPLES; i++) {
        long asked = System.nanoTime();
        seed.request(seed.keys().get(i % objects));
        latencies.add((seed.awaitSuccesses(subject, 1).get(0) - asked) / 1e6);
      }
      figures.put("Idle latency, median, ms", median(latencies));
      Thread.sleep(3000);
      figures.put("Peak memory, MiB", subject.peakMiB());
      figures.put("Settled memory, MiB", subject.residentMiB());
    }
    return figures;
  }

  private void warm(Subject subject, FullSeed seed, Map<String, Double> figures) {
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
    figures.put("Warm operations a second", median(rates));
    figures.put("CPU for each operation, ms", median(costs));
    // Less the gardenlet's own patch.
    figures.put(
        "Requests for each operation",
        (double) (seed.requestsSoFar() - requests) / (rounds * objects) - 1);
  }

  private static double median(List<Double> values) {
    return Quantiles.median().compute(values);
  }
}
