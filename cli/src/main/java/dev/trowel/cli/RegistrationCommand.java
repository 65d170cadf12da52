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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

  @Option(
      names = "--annotation",
      paramLabel = "KEY=VALUE",
      description = "An annotation of the ControllerRegistration or the Extension. Repeatable.")
  Map<String, String> annotations = new LinkedHashMap<>();

  @Option(
      names = "--inject-garden-kubeconfig",
      description = "Have the gardenlet give the pods a kubeconfig of the garden.")
  boolean injectGardenKubeconfig;

  @Option(
      names = "--admission-oci",
      paramLabel = "REFERENCE",
      description = "The chart of the garden's admission, with its tag. It needs --operator.")
  String admissionOci = "";

  @Option(
      names = "--admission-virtual-oci",
      paramLabel = "REFERENCE",
      description = "The admission's chart for the virtual garden. Default: --admission-oci.")
  String admissionVirtualOci = "";

  @Option(
      names = "--admission-values",
      paramLabel = "FILE",
      description = "Values for the admission's charts. Default: --values.")
  @Nullable Path admissionValuesFile;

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
    try {
      ObjectNode helm =
          oci.isEmpty()
              ? Json.object().put("rawChart", Base64.getEncoder().encodeToString(chart.archive()))
              : pushedTo(oci);
      return new Registration(
          name,
          MergePatch.apply(chart.values(), values).path("serves"),
          helm,
          values,
          policy.name(),
          annotations,
          injectGardenKubeconfig,
          admission(values));
    } catch (IOException e) {
      throw new IllegalArgumentException("--chart " + directory, e);
    }
  }

  private ObjectNode admission(ObjectNode extensionValues) {
    ObjectNode admission = Json.object();
    if (admissionOci.isEmpty()) {
      checkArgument(
          admissionVirtualOci.isEmpty() && admissionValuesFile == null,
          "--admission-virtual-oci and --admission-values need --admission-oci");
      return admission;
    }
    checkArgument(operator, "--admission-oci needs --operator, which installs the admission");
    admission.putObject("runtimeCluster").set("helm", pushedTo(admissionOci));
    admission
        .putObject("virtualCluster")
        .set("helm", pushedTo(admissionVirtualOci.isEmpty() ? admissionOci : admissionVirtualOci));
    ObjectNode values =
        admissionValuesFile == null ? extensionValues : Chart.yaml(admissionValuesFile);
    return values.isEmpty() ? admission : admission.set("values", values);
  }

  private static ObjectNode pushedTo(String reference) {
    ObjectNode helm = Json.object();
    helm.putObject("ociRepository").put("ref", reference.replaceFirst("^oci://", ""));
    return helm;
  }
}
