package dev.trowel.examples.demo;

import static java.util.Objects.requireNonNull;

import dev.trowel.core.model.LastOperation;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.OperationType;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.Handover;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** A shoot's life. Each line that it prints about an operation is read back from the API server. */
final class Story {
  private static final String SPEC =
      "{type: local, providerConfig: {cidr: %s, zones: [zone-a, zone-b]}}";

  private final Gardenlet gardenlet;
  private final Path cloud;
  private final Runnable restartProvider;

  Story(Gardenlet gardenlet, Path cloud, Runnable restartProvider) {
    this.gardenlet = gardenlet;
    this.cloud = cloud;
    this.restartProvider = restartProvider;
  }

  void play() throws IOException, InterruptedException, ExecutionException, TimeoutException {
    say("Create the shoot's Infrastructure, with a network that is too small");
    Infrastructure infrastructure =
        gardenlet.create(Infrastructure.class, SPEC.formatted("10.250.0.0/29"));
    show(
        gardenlet.await(
            infrastructure,
            "report an error",
            now ->
                now.lastOperation()
                    .filter(last -> last.state().equals(OperationState.ERROR))
                    .isPresent()));

    say("Fix the config");
    gardenlet.requestReconcile(infrastructure, "providerConfig: {cidr: 10.250.0.0/16}");
    show(gardenlet.awaitSucceeded(infrastructure, OperationType.CREATE));

    say("Add a zone");
    gardenlet.requestReconcile(infrastructure, "providerConfig: {zones: [zone-a, zone-b, zone-c]}");
    show(gardenlet.awaitSucceeded(infrastructure, OperationType.RECONCILE));

    say("Move the shoot away from this seed; its network must survive");
    AtomicReference<Handover<Infrastructure>> handover = new AtomicReference<>();
    show(lastVersion(infrastructure, () -> handover.set(gardenlet.migrate(infrastructure))));

    say("Restore it with a newly started provider, which knows only the saved state");
    restartProvider.run();
    Infrastructure restored =
        gardenlet.awaitSucceeded(
            gardenlet.restore(requireNonNull(handover.get())), OperationType.RESTORE);
    show(restored);

    say("Delete the shoot");
    show(lastVersion(restored, () -> gardenlet.deleteAndAwaitGone(restored)));
  }

  /** Leaves a working Infrastructure to play with. */
  void createAnother() throws IOException {
    say("Create it once more, to keep");
    show(
        gardenlet.awaitSucceeded(
            gardenlet.create(Infrastructure.class, SPEC.formatted("10.250.0.0/16")),
            OperationType.CREATE));
  }

  /**
   * Runs an action that ends with the object gone, and returns the object as the server last had
   * it.
   */
  private Infrastructure lastVersion(Infrastructure infrastructure, Runnable action)
      throws InterruptedException, ExecutionException, TimeoutException {
    CompletableFuture<Infrastructure> deleted = new CompletableFuture<>();
    var watcher =
        new Watcher<Infrastructure>() {
          @Override
          public void eventReceived(Action event, Infrastructure version) {
            if (event == Action.DELETED) {
              deleted.complete(version);
            }
          }

          @Override
          public void onClose(WatcherException cause) {
            deleted.completeExceptionally(cause);
          }
        };
    try (var watch =
        gardenlet
            .client()
            .resources(Infrastructure.class)
            .inNamespace(infrastructure.namespace())
            .watch(watcher)) {
      action.run();
      return deleted.get(30, TimeUnit.SECONDS);
    }
  }

  private static void say(String step) {
    System.out.printf("%n%s%n", step);
  }

  private void show(Infrastructure infrastructure) throws IOException {
    LastOperation last = infrastructure.lastOperation().orElseThrow();
    String codes = infrastructure.lastError().map(error -> error.codes() + " ").orElse("");
    System.out.printf("  %s %s: %s%s%n", last.type(), last.state(), codes, last.description());
    List<String> subnets = new ArrayList<>();
    try (Stream<Path> files = Files.walk(cloud)) {
      for (Path file :
          files.filter(path -> path.toString().endsWith(".subnet")).sorted().toList()) {
        subnets.add(cloud.relativize(file) + "  " + Files.readString(file).strip());
      }
    }
    (subnets.isEmpty() ? List.of("empty") : subnets)
        .forEach(line -> System.out.println("    cloud: " + line));
  }
}
