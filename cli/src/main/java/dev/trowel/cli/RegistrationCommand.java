package dev.trowel.cli;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.runner.internal.Commands;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** {@code trowel extension registration}. */
@Command(
    name = "registration",
    abbreviateSynopsis = true,
    description = {
      "Prints the ControllerDeployment and the ControllerRegistration for a chart.",
      "The kinds and types are those under serves in its values."
    })
final class RegistrationCommand implements Callable<Integer> {
  enum Policy {
    OnDemand,
    Always,
    AlwaysExceptNoShoots
  }

  @CommandLine.Spec @Nullable CommandSpec spec;

  @Option(names = "--chart", required = true, paramLabel = "DIRECTORY", description = "The chart.")
  Path directory = Path.of("");

  @Option(
      names = "--values",
      paramLabel = "FILE",
      description = "Values that overrule the chart's, in seeds and in the runtime cluster.")
  @Nullable Path valuesFile;

  @Option(
      names = "--oci",
      paramLabel = "REFERENCE",
      description =
          "Where the chart was pushed to, with its tag. Without it, the chart is embedded.")
  String oci = "";

  @Option(
      names = "--operator",
      description = "Print gardener-operator's Extension instead. It needs --oci.")
  boolean operator;

  @Option(
      names = "--policy",
      paramLabel = "POLICY",
      description = "Which seeds get it: ${COMPLETION-CANDIDATES}. Default: OnDemand.")
  Policy policy = Policy.OnDemand;

  @Override
  public Integer call() {
    Registration registration = Commands.checked(this::registration);
    PrintWriter out = requireNonNull(spec).commandLine().getOut();
    (operator
            ? List.of(registration.operatorExtension())
            : registration.deploymentAndRegistration())
        .forEach(object -> Output.YAML.print(object, out));
    return 0;
  }

  private Registration registration() {
    checkArgument(
        !operator || !oci.isEmpty(),
        "--operator needs --oci, since an Extension cannot embed its chart");
    Chart chart = new Chart(directory);
    String name = chart.name();
    ObjectNode values = valuesFile == null ? Json.object() : Chart.yaml(valuesFile);
    ObjectNode helm = Json.object();
    try {
      if (oci.isEmpty()) {
        helm.put("rawChart", Base64.getEncoder().encodeToString(chart.archive()));
      } else {
        helm.putObject("ociRepository").put("ref", oci.replaceFirst("^oci://", ""));
      }
      return new Registration(
          name,
          MergePatch.apply(chart.values(), values).path("serves"),
          helm,
          values,
          policy.name());
    } catch (IOException e) {
      throw new IllegalArgumentException("--chart " + directory, e);
    }
  }
}
