package dev.trowel.benchmarks;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point of {@code benchmarks/run}. */
@Command(
    name = "benchmarks/run",
    description = "Without a command, it compares Trowel with Go in seed, webhook and workers.",
    mixinStandardHelpOptions = true,
    subcommands = {
      AwsSeed.class,
      ChartRendering.class,
      ClassList.class,
      Comparison.class,
      LargeInputs.class,
      LargeGarden.class,
      Soak.class,
      StuckSeed.class,
      WebhookLatency.class,
      WorkerRolls.class
    })
public final class Benchmarks {
  /** With five slots, Go would roll 250 Workers for twenty minutes, so the last run has fewer. */
  private static final List<List<String>> BESIDE_GO =
      List.of(
          List.of("seed"),
          List.of("webhook"),
          List.of("workers"),
          List.of("workers", "--objects=15", "--go-workers=5"));

  private Benchmarks() {}

  /** Runs the benchmark that the arguments name, or without any, all that compare with Go. */
  public static void main(String[] args) {
    List<List<String>> runs = args.length == 0 ? BESIDE_GO : List.of(List.of(args));
    System.exit(runs.stream().mapToInt(Benchmarks::run).max().orElseThrow());
  }

  private static int run(List<String> args) {
    return new CommandLine(new Benchmarks())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .execute(args.toArray(String[]::new));
  }
}
