package dev.trowel.cli;

import static java.util.Objects.requireNonNull;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.shared.name.Names;
import dev.trowel.core.json.Json;
import dev.trowel.runner.internal.Commands;
import dev.trowel.runner.internal.ConnectionFlags;
import dev.trowel.runner.internal.Logs;
import dev.trowel.runner.internal.UsageException;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** {@code trowel extension status}. */
@Command(
    name = "status",
    abbreviateSynopsis = true,
    description = {
      "Explains each extension object of a seed that is not done. It only reads.",
      "The exit code is 1 if something could not be read."
    })
final class ExtensionStatusCommand implements Callable<Integer> {
  @CommandLine.Spec @Nullable CommandSpec spec;
  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "Only this namespace, such as shoot--dev--one. Default: all.")
  String namespace = "";

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORM",
      description = "${COMPLETION-CANDIDATES}. Default: table.")
  Output output = Output.TABLE;

  @Override
  public Integer call() {
    Logs.configure(Logs.Threshold.ERROR, Logs.Format.TEXT);
    CommandLine command = requireNonNull(spec).commandLine();
    if (!namespace.isEmpty() && !namespace.matches(Names.LABEL)) {
      throw new UsageException(
          "--namespace: \"%s\" is not the name of a namespace".formatted(namespace));
    }
    try (KubernetesClient client = connection.connect()) {
      SeedReader seed = new SeedReader(ApiClient.of(client));
      Instant now = Instant.now();
      Heartbeats heartbeats = Heartbeats.read(seed, now);
      List<StuckObjects.Row> rows = new StuckObjects(seed, heartbeats, now).in(namespace);
      print(rows, seed.refusals().isEmpty(), command.getOut());
      heartbeats.allStale().forEach(line -> Commands.warn(command, line));
      seed.refusals().forEach(line -> Commands.warn(command, line));
      return seed.refusals().isEmpty() ? 0 : 1;
    }
  }

  private void print(List<StuckObjects.Row> rows, boolean complete, PrintWriter out) {
    if (output != Output.TABLE) {
      output.printList(rows.stream().map(Json::tree), out);
    } else if (rows.isEmpty()) {
      out.println(
          "No extension object"
              + (namespace.isEmpty() ? "" : " in " + namespace)
              + (complete ? "" : " that could be read")
              + " is unfinished.");
    } else {
      Table table = new Table("NAMESPACE", "KIND", "NAME", "STATE", "REASON");
      rows.forEach(
          row -> table.add(row.namespace(), row.kind(), row.name(), row.state(), row.reason()));
      table.print(out);
    }
    out.flush();
  }
}
