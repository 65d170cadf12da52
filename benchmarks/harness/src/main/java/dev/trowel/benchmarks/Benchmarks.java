package dev.trowel.benchmarks;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point of {@code benchmarks/run}. */
@Command(
    name = "benchmarks/run",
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
  private Benchmarks() {}

  /** Runs the benchmark that the arguments name. */
  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Benchmarks())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(args.length == 0 ? new String[] {"seed"} : args));
  }
}
