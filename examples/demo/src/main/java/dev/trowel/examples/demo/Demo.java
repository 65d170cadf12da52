package dev.trowel.examples.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.examples.local.DirectoryCloud;
import dev.trowel.examples.local.LocalProvider;
import dev.trowel.examples.local.MachineDriver;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.kinds.ControlPlane;
import dev.trowel.kinds.Worker;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.MachineCloud;
import io.fabric8.kubernetes.api.model.storage.StorageClassBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Starts an API server and the local provider, and takes a shoot through its life. */
public final class Demo {
  private final Path cloud;
  private final DemoServer server;
  private @Nullable RunningControllers provider;

  private Demo(Path cloud, DemoServer server) {
    this.cloud = cloud;
    this.server = server;
  }

  /** With {@code --keep}, everything stays up afterwards, until Ctrl-C. */
  public static void main(String[] args) throws IOException {
    boolean keep = List.of(args).equals(List.of("--keep"));
    if (!keep && args.length > 0) {
      boolean help = List.of(args).equals(List.of("--help"));
      (help ? System.out : System.err)
          .println("Usage: demo [--keep]    --keep leaves everything running until Ctrl-C");
      System.exit(help ? 0 : 2);
    }
    Path scratch = Files.createTempDirectory("trowel-demo");
    Path log = scratch.resolve("provider.log");
    System.setProperty("demo.log", log.toString());
    System.out.println("Starting an API server. The first run may have to download it.");
    try {
      Demo demo = new Demo(scratch.resolve("cloud"), DemoServer.start(scratch));
      demo.play(keep, scratch, log);
    } catch (Exception | AssertionError e) {
      System.err.printf("The demo failed: %s%nThe provider's log is %s%n", e, log);
      System.exit(1);
    }
    System.exit(0);
  }

  private void play(boolean keep, Path scratch, Path log) throws Exception {
    System.out.println("Running examples/local-provider on " + server.description() + ".");
    String token = UUID.randomUUID().toString();
    new DirectoryCloud(cloud).openAccount("demo", token, 1);
    Gardenlet gardenlet = Gardenlet.forShoot(server.client(), "demo");
    gardenlet.install(Infrastructure.class);
    gardenlet.setCredentials(Map.of("account", "demo", "token", token));
    if (server.isReal()) {
      gardenlet.install(ControlPlane.class);
      gardenlet.install(Worker.class);
      gardenlet.shoot();
      gardenlet.resourceManager();
      gardenlet
          .machineManager()
          .setCloud(files(new MachineDriver(new DirectoryCloud(cloud), "demo", token)));
      System.out.println(
          "The test kit plays the gardenlet, the resource manager and machine-controller-manager.");
    } else {
      System.out.println(
          "That shows only the network: the control plane and the nodes need a real API server.");
    }
    restartProvider();

    Story story =
        new Story(
            gardenlet,
            new Narrator(server.client(), cloud),
            server.isReal(),
            this::restartProvider);
    story.play();
    if (keep) {
      story.createAnother();
      // For trying trowel storageclass.
      server
          .client()
          .resource(
              new StorageClassBuilder()
                  .withNewMetadata()
                  .withName("standard")
                  .addToAnnotations("storageclass.kubernetes.io/is-default-class", "true")
                  .endMetadata()
                  .withProvisioner("disk.csi.example.com")
                  .addToParameters("type", "ssd")
                  .build())
          .create();
    }
    Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(scratch)));
    if (keep) {
      printThingsToTry(gardenlet.namespace(), log);
      new CountDownLatch(1).await();
    }
  }

  private void restartProvider() {
    stopProvider();
    DirectoryCloud directory = new DirectoryCloud(cloud);
    Controllers.Builder all =
        Controllers.builder(server.client()).with(LocalProvider.controller(directory));
    if (server.isReal()) {
      all.with(LocalProvider.controlPlanes(), LocalProvider.workers());
    }
    provider = all.start();
  }

  private static MachineCloud files(MachineDriver driver) {
    return new MachineCloud() {
      @Override
      public String create(String namespace, String machine, JsonNode machineClass, byte[] userData)
          throws IOException {
        return driver.create(namespace, machine, machineClass);
      }

      @Override
      public void delete(String namespace, String machine) throws IOException {
        driver.delete(namespace, machine);
      }
    };
  }

  private void stopProvider() {
    if (provider != null) {
      provider.close();
    }
  }

  private void cleanUp(Path scratch) {
    stopProvider();
    server.stop().run();
    try {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      System.err.println("Could not remove " + scratch + ": " + e);
    }
  }

  private void printThingsToTry(String namespace, Path log) {
    String kubectl =
        LocalApiServer.program("kubectl").map(Path::toString).orElse("kubectl")
            + " -n "
            + namespace;
    System.out.printf(
        """

        Everything stays up until you press Ctrl-C. In another terminal:

          export KUBECONFIG=%1$s
          %2$s get %5$s
          %2$s patch infrastructure demo --type merge -p '{"spec":{"providerConfig":{"zones":["zone-a","zone-b","north"]}}}'
          %2$s annotate infrastructure demo gardener.cloud/operation=reconcile
          find %3$s -type f
          tail %4$s
          ./trowel storageclass plan -f examples/storageclass/standard.yaml
        """,
        server.kubeconfig(),
        kubectl,
        cloud,
        log,
        server.isReal() ? "infrastructures,controlplanes,workers,machines" : "infrastructures");
  }
}
