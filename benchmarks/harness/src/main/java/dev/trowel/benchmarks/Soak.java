package dev.trowel.benchmarks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.management.UnixOperatingSystemMXBean;
import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.infrastructure.InfrastructureController;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Looks for leaks. The controller runs in this JVM, so that a collection can be forced. */
@Command(
    name = "soak",
    description = "Heap, threads and files over many passes, of which a tenth fail.")
final class Soak implements Callable<Integer> {
  private static final ResourceKind<Infrastructure> KIND = ResourceKind.of(Infrastructure.class);
  private static final int SHOOTS = 4;
  private static final int OBJECTS_EACH = 50;

  @Option(names = "--passes", description = "Default: 100000.")
  int total = 100_000;

  private final AtomicInteger passes = new AtomicInteger();
  private final AtomicInteger failed = new AtomicInteger();

  @Override
  public Integer call() throws Exception {
    try (LocalApiServer server = LocalApiServer.start()) {
      Deque<Gardenlet> shoots = new ArrayDeque<>();
      int made = 0;
      while (made < SHOOTS) {
        shoots.add(populate(server, made++));
      }
      try (RunningControllers running = Controllers.start(server.client(), controller())) {
        System.out.println("PASSES  FAILED  OBJECTS MADE  HEAP MiB  THREADS  FILES");
        for (int round = 1, next = total / 10; passes.get() < total; round++) {
          int goal = passes.get() + SHOOTS * OBJECTS_EACH;
          String change = "metadata: {labels: {round: '%d'}}".formatted(round);
          shoots.forEach(shoot -> shoot.updateCluster(change));
          Waiting.until("the round ends", () -> passes.get() >= goal);
          if (round % 10 == 0) {
            retire(server, shoots.remove());
            shoots.add(populate(server, made++));
          }
          if (passes.get() >= next) {
            next += total / 10;
            report(made * OBJECTS_EACH);
          }
        }
      }
    }
    return 0;
  }

  /** Each change of a Cluster starts a pass for every object in its namespace. */
  private Controller controller() {
    return InfrastructureController.builder(
            "soak",
            new Actuator<>() {
              @Override
              public void reconcile(Infrastructure infrastructure, Context context)
                  throws IOException {
                int pass = passes.incrementAndGet();
                if (pass % 250 <= 1) {
                  context.shootClient().getKubernetesVersion();
                }
                if (pass % 10 == 0) {
                  failed.incrementAndGet();
                  throw new IOException("pass " + pass + " fails");
                }
              }

              @Override
              public void delete(Infrastructure infrastructure, Context context)
                  throws IOException {
                reconcile(infrastructure, context);
              }
            })
        .reconcileOnClusterChange(true)
        .build();
  }

  private static Gardenlet populate(LocalApiServer server, int number) throws IOException {
    Gardenlet shoot = Gardenlet.forShoot(server.client(), "s" + number);
    shoot.install(Infrastructure.class);
    ApiClient api = ApiClient.of(server.client());
    ObjectNode secret = Json.object();
    secret.putObject("metadata").put("name", "gardener");
    secret.putObject("stringData").put("kubeconfig", Files.readString(server.kubeconfig()));
    api.create(ResourceKind.untyped(Secret.class), shoot.namespace(), secret);
    for (int i = 0; i < OBJECTS_EACH; i++) {
      ObjectNode object = Json.object();
      object.putObject("metadata").put("name", "o" + i);
      object.putObject("spec").put("type", "soak");
      api.create(KIND, shoot.namespace(), object);
    }
    return shoot;
  }

  private static void retire(LocalApiServer server, Gardenlet shoot) {
    ApiClient api = ApiClient.of(server.client());
    api.send("DELETE", KIND.path(shoot.namespace()), "application/json", null);
    Waiting.until(
        "the objects go",
        () -> api.list(Source.all(KIND).in(shoot.namespace())).findAny().isEmpty());
    shoot.close();
    api.get(Namespace.class, ObjectKey.clusterScoped(shoot.namespace())).ifPresent(api::delete);
  }

  /** On Java 17 a closed HTTP client's thread ends up to three seconds after it is collected. */
  private void report(int objects) throws InterruptedException {
    System.gc();
    Thread.sleep(4000);
    System.gc();
    System.out.printf(
        "%6d  %6d  %12d  %8.1f  %7d  %5d%n",
        passes.get(),
        failed.get(),
        objects,
        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1048576.0,
        ManagementFactory.getThreadMXBean().getThreadCount(),
        ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
            .getOpenFileDescriptorCount());
  }
}
