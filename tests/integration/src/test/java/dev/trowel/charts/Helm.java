package dev.trowel.charts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Runs {@code helm}, with its files in a directory. */
record Helm(Path directory) {
  static final Path CHARTS = Path.of(System.getProperty("trowel.root"), "deploy/charts");
  private static final Optional<Path> PROGRAM = LocalApiServer.program("helm");

  static void assumeInstalled() {
    assumeTrue(PROGRAM.isPresent() || "true".equals(System.getenv("CI")), "helm is not installed");
  }

  void lint(Path chart, String values) throws Exception {
    run(values, "lint", "--strict", chart.toString());
  }

  /** The objects of a release named {@code test}. */
  List<HasMetadata> render(Path chart, String namespace, String values) throws Exception {
    KubernetesSerialization serialization = new KubernetesSerialization();
    return Pattern.compile("(?m)^---$")
        .splitAsStream(run(values, "template", "test", chart.toString(), "--namespace", namespace))
        .filter(document -> !document.isBlank())
        .map(document -> serialization.<HasMetadata>unmarshal(document))
        .toList();
  }

  private String run(String values, String... args) throws IOException, InterruptedException {
    Path errors = directory.resolve("helm.log");
    ProcessBuilder builder =
        new ProcessBuilder(PROGRAM.orElseThrow().toString()).redirectError(errors.toFile());
    builder.command().addAll(List.of(args));
    Path file = Files.writeString(directory.resolve("values.yaml"), values);
    builder.command().add("--values=" + file);
    builder.environment().put("KUBECONFIG", LocalApiServer.shared().kubeconfig().toString());
    Process helm = builder.start();
    String output = new String(helm.getInputStream().readAllBytes(), UTF_8);
    assertThat(helm.waitFor()).as("%s%s", output, Files.readString(errors)).isZero();
    return output;
  }
}
