package dev.trowel.interop.landscape;

import dev.trowel.core.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/**
 * Starts a garden and two seeds, and then runs the tests or waits. It is the first process of a PID
 * namespace, so all others end with it.
 */
public final class Landscape {
  private Landscape() {}

  /** Takes {@code check} or {@code keep}, and then perhaps a chart and its command. */
  public static void main(String[] args) {
    Instant start = Instant.now();
    int status;
    try {
      status = run(args[0].equals("keep"), List.of(args).subList(1, args.length));
    } catch (Exception | AssertionError e) {
      Console.say("The landscape did not start: " + e);
      status = 1;
    }
    Console.say(
        "%s after %d s. The logs are in %s"
            .formatted(
                status == 0 ? "Passed" : "Failed",
                Duration.between(start, Instant.now()).toSeconds(),
                Workspace.LOGS));
    System.exit(status);
  }

  private static int run(boolean keep, List<String> extension) throws Exception {
    Console.say("Starting Gardener " + Workspace.gardenerVersion());
    Files.createDirectories(Workspace.LOGS);
    Kubernetes.startEtcd();
    String zoneKey = NameServer.start();
    ShootNodes.startKubeletPort();
    CompletableFuture<Garden> startingGarden = CompletableFuture.supplyAsync(Garden::new);
    CompletableFuture<Seed> north =
        CompletableFuture.supplyAsync(() -> new Seed(SeedNetwork.NORTH));

    List<Registration> registrations = new ArrayList<>(Registration.ofExamples());
    List<String> types = List.of();
    if (!extension.isEmpty()) {
      Registration own =
          Registration.of(Path.of(extension.get(0)), extension.subList(1, extension.size()));
      // A chart with an example's name takes that example's place.
      registrations.removeIf(example -> example.name().equals(own.name()));
      registrations.add(own);
      types = own.extensionTypes();
    }
    Garden garden = startingGarden.join();
    garden.open(zoneKey, registrations);
    writeShoot(garden.server.version(), types);
    Console.say("The garden is ready");

    north.join().start(garden, registrations);
    Seed.awaitReady(garden.server, "north");
    Console.say("The Seed north is ready");

    // The second seed starts while the first Shoot is being created.
    Process tests = keep ? null : startTests();
    new Seed(SeedNetwork.SOUTH).start(garden, registrations);
    if (tests != null) {
      return tests.waitFor();
    }
    Seed.awaitReady(garden.server, "south");
    System.out.print(
        Workspace.template(
            "things-to-try.txt",
            Map.of(
                "work", Workspace.ROOT, "scripts", Workspace.CHECKOUT.resolve("tests/interop"))));
    new CountDownLatch(1).await();
    return 0;
  }

  private static Process startTests() throws IOException {
    return new ProcessBuilder(Workspace.CHECKOUT.resolve("tests/interop/check").toString())
        .inheritIO()
        .start();
  }

  private static void writeShoot(String kubernetesVersion, List<String> extensionTypes) {
    Workspace.write(
        Workspace.SHOOT,
        Workspace.template(
            "shoot.yaml",
            Map.of(
                "kubernetesVersion", kubernetesVersion,
                "window", Windows.beginningIn(Duration.ofHours(12)),
                "extensions",
                    Json.text(
                        extensionTypes.stream().map(type -> Map.of("type", type)).toList()))));
  }
}
