package dev.trowel.interop.landscape;

import com.google.common.collect.Lists;
import dev.trowel.core.json.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * An extension as the garden knows it, and the command that runs in place of its pod.
 *
 * @param manifests the ControllerDeployment and the ControllerRegistration
 */
record Registration(String name, String manifests, List<String> command) {
  static List<Registration> ofExamples() throws IOException, InterruptedException {
    Path values =
        Workspace.write(
            Workspace.ROOT.resolve("provider-local.values.yaml"),
            Json.text(Map.of("args", List.of("--cloud-dir=" + Workspace.CLOUD, "--whole-shoots"))));
    return List.of(
        example("local-provider", "local.LocalProvider", "--values=" + values),
        example("dns-provider", "dns.DnsProvider"),
        example("network-extension", "network.NetworkExtension"),
        example("os-extension", "os.OsExtension"),
        example("descheduler-extension", "descheduler.Descheduler"));
  }

  static Registration of(Path chart, List<String> command, String... flags)
      throws IOException, InterruptedException {
    List<String> arguments =
        Lists.newArrayList("extension", "registration", "--policy=Always", "--chart=" + chart);
    arguments.addAll(List.of(flags));
    String manifests = Program.outputOf(Workspace.trowel(arguments));
    return new Registration(Server.parse(manifests).get(0).name(), manifests, command);
  }

  /** The gardenlet names the namespace after the ControllerInstallation. */
  boolean isInstalledIn(String namespace) {
    return namespace.replaceFirst("-[a-z0-9]{5}$", "").equals("extension-" + name);
  }

  /** The types that a Shoot can list in {@code spec.extensions}. */
  List<String> extensionTypes() {
    return Server.parse(manifests).stream()
        .flatMap(object -> object.json().at("/spec/resources").valueStream())
        .filter(resource -> resource.path("kind").asText().equals("Extension"))
        .map(resource -> resource.path("type").asText())
        .toList();
  }

  private static Registration example(String name, String mainClass, String... flags)
      throws IOException, InterruptedException {
    String module = "examples/" + name;
    return of(
        Workspace.CHECKOUT.resolve(module).resolve("chart"),
        Workspace.java(module, "dev.trowel.examples." + mainClass),
        flags);
  }
}
