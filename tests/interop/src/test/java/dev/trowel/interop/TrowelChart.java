package dev.trowel.interop;

import com.google.common.collect.Lists;
import com.marcnuri.helm.Helm;
import dev.trowel.interop.landscape.Access;
import dev.trowel.interop.landscape.Program;
import dev.trowel.interop.landscape.Server;
import dev.trowel.interop.landscape.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs a controller of the {@code trowel} command with the permissions that its chart grants. */
final class TrowelChart {
  private static final String NAMESPACE = "trowel";

  private TrowelChart() {}

  /**
   * Starts {@code trowel CONTROLLER run} on the garden.
   *
   * @param values the controller's section of the chart's values
   */
  static Program start(Server garden, String controller, String values, String... flags) {
    Path file =
        Workspace.write(
            Workspace.ROOT.resolve("config/" + controller + ".values.yaml"),
            "{gardenRbacOnly: true, renderNamespace: true, %s: %s}".formatted(controller, values));
    garden.apply(
        new Helm(copyWithoutLinks())
            .template()
            .withName("trowel")
            .withNamespace(NAMESPACE)
            .withValuesFile(file)
            .call());
    String account = "trowel-" + controller;
    Path kubeconfig =
        Access.in(Workspace.kubeconfig("garden"))
            .withToken(garden.tokenOf(NAMESPACE, account))
            .writeTo(Workspace.kubeconfig(account));
    List<String> arguments =
        Lists.newArrayList(
            controller,
            "run",
            "--kubeconfig=" + kubeconfig,
            "--leader-election-namespace=" + NAMESPACE,
            "--health-bind-address=0",
            "--metrics-bind-address=0");
    arguments.addAll(List.of(flags));
    return new Program(account, Workspace.trowel(arguments));
  }

  /** Helm prints a warning for each link in a chart. */
  private static Path copyWithoutLinks() {
    Path chart = Workspace.CHECKOUT.resolve("deploy/charts/trowel");
    Path copy = Workspace.ROOT.resolve("config/chart");
    try (Stream<Path> files = Files.walk(chart)) {
      files
          .filter(Files::isRegularFile)
          .forEach(it -> Workspace.write(copy.resolve(chart.relativize(it)), Workspace.read(it)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return copy;
  }
}
