package dev.trowel.runner;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.infrastructure.InfrastructureController;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.internal.ChildJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

/** Does what the object's region says. */
final class SampleProvider implements Actuator<Infrastructure> {
  public static void main(String[] args) {
    ExtensionRunner.named("provider-sample")
        .flag("--type", "sample", "The type to serve, 100% of it.")
        .with(
            flags ->
                InfrastructureController.builder(flags.get("--type"), new SampleProvider()).build())
        .run(args);
  }

  /** On the shared server, with no Lease and no ports unless the flags say otherwise. */
  static ChildJvm start(Path directory, String... flags) throws IOException {
    return start(directory, Map.of(), flags);
  }

  static ChildJvm start(Path directory, Map<String, String> environment, String... flags)
      throws IOException {
    return new ChildJvm(
        directory,
        SampleProvider.class.getName(),
        Stream.concat(
                Stream.of(
                    "--kubeconfig=" + LocalApiServer.shared().kubeconfig(),
                    "--leader-election=false",
                    "--health-bind-address=0",
                    "--metrics-bind-address=0"),
                Stream.of(flags))
            .toList(),
        environment);
  }

  @Override
  public void reconcile(Infrastructure infrastructure, Context context) throws Exception {
    switch (infrastructure.spec().region()) {
      case "blocks" -> new CountDownLatch(1).await();
      case "slow" -> Thread.sleep(50); // Stands for a cloud call.
      case "fails" ->
          throw new IOException(
              "the key " + context.secret().text("key") + " is wrong\nlevel=forged");
      case "garden" ->
          context.saveState(
              Map.of(
                  "version",
                  context.gardenerVersion().orElseThrow(),
                  "garden",
                  context.garden().orElseThrow().fabric8().getKubernetesVersion().getMajor()));
      default -> {}
    }
  }

  @Override
  public void delete(Infrastructure infrastructure, Context context) {}
}
