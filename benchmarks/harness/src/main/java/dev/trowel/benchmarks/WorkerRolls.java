package dev.trowel.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import com.google.common.io.Resources;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.kinds.Worker;
import dev.trowel.testkit.MachineManager;
import dev.trowel.testkit.internal.ChildJvm;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The generic Worker actuator, while slow machines are replaced in one shoot and then in all. */
@Command(
    name = "workers",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "A roll of many Workers at once, beside the roll of one.")
final class WorkerRolls implements Callable<Integer> {
  private static final ResourceKind<AnyObject> MACHINE_SETS =
      ResourceKind.untyped("machine.sapcloud.io", "v1alpha1", "MachineSet", "machinesets", true);
  private static final Pattern REQUESTS =
      Pattern.compile("^rest_client_requests_total\\{.*} (\\S+)$", Pattern.MULTILINE);

  @Option(names = "--objects", description = "How many Workers, each in a shoot of its own.")
  int objects = 250;

  @Option(names = "--workers", description = "The provider's worker slots.")
  int workers = 5;

  @Option(
      names = "--go-workers",
      description = "Go's worker slots. It holds one while it waits, so few make it very slow.")
  int goWorkers = 250;

  @Option(names = "--machines", description = "The machines of a Worker, which roll together.")
  int machines = 2;

  @Option(names = "--boot-seconds", description = "How long a new machine takes.")
  int bootSeconds = 20;

  @Option(names = "--profile-kb", description = "The size of the CloudProfile in each Cluster.")
  int profileKilobytes = 30;

  @Mixin Contender.Choice choice = new Contender.Choice();

  @Override
  public Integer call() throws IOException {
    Figures figures = new Figures();
    for (Contender contender : choice.build()) {
      measure(contender, figures.column(contender.name()));
    }
    figures.print("%d Workers, machines that take %d s".formatted(objects, bootSeconds));
    return 0;
  }

  private void measure(Contender contender, Figures.Column figures) throws IOException {
    String metrics = "127.0.0.1:" + ChildJvm.freePort();
    int slots = contender.equals(Contender.GO) ? goWorkers : workers;
    figures.add("Worker slots", slots);
    try (FullSeed seed =
            new FullSeed(Worker.class, objects, profileKilobytes, Fixtures.Variety.THREE);
        MachineManager manager = MachineManager.serve(seed.client());
        Subject subject =
            new Subject(
                Map.of(),
                contender.script(),
                "--generic-worker",
                "--workers=" + slots,
                "--kubeconfig=" + seed.kubeconfig(),
                "--metrics-bind-address=" + metrics)) {
      Parallel.forEach(seed.keys(), key -> createWorker(seed, key));
      var unused = seed.awaitSuccesses(subject, objects);
      manager.setBootTime(Duration.ofSeconds(bootSeconds));
      if (contender.equals(Contender.GO)) {
        keepMachineSets(ApiClient.of(seed.client()));
      }
      Scene scene = new Scene(seed, manager, subject, metrics);
      figures.add("One rolls, s", roll(scene, seed.keys().subList(0, 1), "second"));
      double requests = scene.requests();
      double cpu = subject.cpuSeconds();
      figures.add("All roll, s", roll(scene, seed.keys(), "third"));
      figures.add("CPU for that, s", subject.cpuSeconds() - cpu);
      figures.add("Requests for each Worker", (scene.requests() - requests) / objects);
      subject.noteMemory(figures);
    }
  }

  /**
   * Go's actuator sees the end of a roll only if an old MachineSet still exists when it next polls.
   * Otherwise it waits five minutes for its timeout, which is not what this benchmark is to show.
   */
  private static void keepMachineSets(ApiClient api) {
    Parallel.forEach(
        api.list(Source.all(MACHINE_SETS)).toList(),
        set ->
            api.writer(set)
                .editJson(
                    json -> json.withArray("/metadata/finalizers").add("trowel.dev/benchmark")));
  }

  private record Scene(FullSeed seed, MachineManager manager, Subject subject, String metrics) {
    /** The provider's own count, since the server's has the machine manager's in it. */
    double requests() throws IOException {
      String text = Resources.toString(URI.create("http://" + metrics + "/metrics").toURL(), UTF_8);
      return REQUESTS
          .matcher(text)
          .results()
          .mapToDouble(it -> Double.parseDouble(it.group(1)))
          .sum();
    }
  }

  /** Returns the seconds from the first request to the last success. */
  private double roll(Scene scene, List<ObjectKey> keys, String version) {
    Set<String> before = scene.manager.vms();
    long start = System.nanoTime();
    Parallel.forEach(keys, key -> scene.seed.request(key, pools(version)));
    long end = Collections.max(scene.seed.awaitSuccesses(scene.subject, keys.size()));
    Set<String> after = scene.manager.vms();
    int replaced = Sets.difference(before, after).size();
    checkState(
        replaced == keys.size() * machines && after.size() == before.size(),
        "the roll replaced %s of %s VMs and left %s",
        replaced,
        before.size(),
        after.size());
    return (end - start) / 1e9;
  }

  private void createWorker(FullSeed seed, ObjectKey key) {
    ApiClient api = ApiClient.of(seed.client());
    for (String name : List.of("cloudprovider", "user-data")) {
      ObjectNode secret = Fixtures.named(name);
      secret.putObject("stringData").put("value", "echo a line of a script\n".repeat(100));
      api.create(ResourceKind.untyped(Secret.class), key.namespace(), secret);
    }
    ObjectNode spec = pools("first");
    spec.putObject("secretRef").put("name", "cloudprovider").put("namespace", key.namespace());
    seed.create(key, spec);
  }

  /** One pool in one zone, whose hash changes with the version. */
  private ObjectNode pools(String version) {
    ObjectNode spec = Json.object();
    ObjectNode pool =
        spec.putArray("pools")
            .addObject()
            .put("name", "pool-0")
            .put("machineType", "type-0")
            .put("minimum", machines)
            .put("maximum", machines)
            .put("maxSurge", machines)
            .put("maxUnavailable", 0)
            .put("nodeAgentSecretName", "node-agent-" + version);
    pool.putArray("zones").add("zone-a");
    pool.putObject("machineImage").put("name", "os").put("version", "15.1");
    pool.putObject("userDataSecretRef").put("name", "user-data").put("key", "value");
    return spec;
  }
}
