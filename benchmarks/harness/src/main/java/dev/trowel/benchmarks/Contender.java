package dev.trowel.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/**
 * A scripted provider that can be measured.
 *
 * @param script starts it, and is relative to the checkout unless it is absolute
 */
record Contender(String name, String script) {
  static final Contender TROWEL = new Contender("trowel", "examples/scripted-provider/run");
  static final Contender GO = new Contender("go", "benchmarks/go-peer/run");

  private static final List<Contender> KNOWN =
      List.of(
          TROWEL,
          GO,
          new Contender("floor", "benchmarks/harness/floor"),
          new Contender("baseline", "benchmarks/baseline/run"));

  /** The flag by which a benchmark's user chooses the contenders. */
  static final class Choice {
    @Option(
        names = "--only",
        split = ",",
        description =
            "Any of trowel, go and NAME=SCRIPT, such as another checkout's scripted provider."
                + " The benchmark seed also takes floor and baseline.")
    List<String> names = List.of(TROWEL.name(), GO.name());

    /** Builds the chosen ones, and says so if Go is left out because it is not installed. */
    List<Contender> build() throws IOException {
      List<Contender> built = new ArrayList<>();
      for (String name : names) {
        Contender contender = named(name);
        if (!contender.equals(GO)) {
          Subject.build(contender.script());
        } else if (!buildGo()) {
          System.out.println("Go is not installed, so the figures of its library are missing.");
          continue;
        }
        built.add(contender);
      }
      return built;
    }
  }

  private static Contender named(String text) {
    String[] parts = text.split("=", 2);
    return parts.length == 2
        ? new Contender(parts[0], parts[1])
        : KNOWN.stream()
            .filter(known -> known.name().equalsIgnoreCase(text))
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException("--only does not know " + text));
  }

  private static boolean buildGo() throws IOException {
    try (Subject script = new Subject(Map.of(), GO.script(), "--help")) {
      return script.awaitExit(0, Subject.COMMAND_NOT_FOUND) == 0;
    }
  }
}
