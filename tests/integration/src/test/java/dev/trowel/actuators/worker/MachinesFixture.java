package dev.trowel.actuators.worker;

import static dev.trowel.core.model.OperationType.CREATE;
import static dev.trowel.core.model.OperationType.RECONCILE;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.Actuator;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.internal.shared.wait.Polling;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.kinds.Worker;
import dev.trowel.kinds.WorkerController;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.MachineManager;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;

/** A provider, a machine manager and the steps that the tests of {@link Machines} share. */
@WithSeed
abstract class MachinesFixture {
  static final String POOL =
      """
      {"name": "a", "machineType": "small", "machineImage": {"name": "os", "version": "1.0"},
       "kubernetesVersion": "1.34.0", "minimum": 1, "maximum": 4, "maxSurge": 1, "maxUnavailable": 0, "zones": ["x"]}\
      """;

  record Image(String id) {}

  record Config(@Nullable String disk, @Nullable String note) {}

  static final Machines ACME =
      Machines.of(
          "Acme",
          (pool, zone, context) -> {
            Config config = pool.providerConfig(Config.class);
            return new MachineSpec(
                    Map.of(
                        "zone",
                        zone,
                        "config",
                        config,
                        "image",
                        context.image(pool, Image.class).id()))
                .withNodeLabels(Map.of("zone", zone))
                .withHash(Stream.ofNullable(config.disk()).toList());
          });

  TestSeed seed;
  MachineManager manager;
  ApiClient api;

  @BeforeEach
  void equip(TestSeed seed) {
    this.seed = seed;
    api = ApiClient.of(seed.client());
    manager = seed.machineManager();
    seed.scaleMachineManager(1);
    seed.setCredentials(Map.of("key", "cloud-password"));
    seed.updateCluster(
        "spec: {cloudProfile: {spec: {providerConfig: {apiVersion: acme/v1, machineImages: [{name:"
            + " os, versions: [{version: '1.0', id: one}, {version: '2.0', id: two}]}]}}}}");
  }

  void start(Actuator<Worker> machines) {
    seed.start(
        WorkerController.builder("acme", machines)
            .backoff(Duration.ofMillis(100), Duration.ofMillis(300))
            .build());
  }

  Worker created(Machines machines, String fields) {
    start(machines);
    return seed.awaitSucceeded(seed.create(Worker.class, pools(fields)), CREATE);
  }

  Worker reconciled(Worker worker, String fields) {
    seed.patchStatus(worker, "observedGeneration: 0"); // Only a pass mends this.
    seed.requestReconcile(worker, pools(fields));
    return seed.awaitSucceeded(worker, RECONCILE);
  }

  Worker restoreFrom(String status) {
    Worker worker = seed.create(Worker.class, pools(""), "wait-for-state");
    seed.patchStatus(worker, status);
    seed.requestOperation(worker, "restore");
    return worker;
  }

  void awaitError(Worker worker, String text) {
    seed.await(
        worker,
        "report " + text,
        now -> now.lastError().filter(error -> error.description().contains(text)).isPresent());
    seed.awaitError(worker);
  }

  static String pools(String fields) {
    return "{type: acme, pools: [" + pool(fields) + "]}";
  }

  static ObjectNode pool(String fields) {
    return MergePatch.apply(json(POOL), json("{" + fields + "}"));
  }

  static ObjectNode json(String text) {
    return Json.read(text.replace('\'', '"'), ObjectNode.class);
  }

  String name(int zone) {
    return seed.namespace() + "-a-z" + zone;
  }

  ObjectKey key() {
    return new ObjectKey(seed.namespace(), name(1));
  }

  List<AnyObject> list(Source<AnyObject> source) {
    return api.list(source.in(seed.namespace())).toList();
  }

  ObjectNode deployment() {
    ObjectNode json = api.get(Mcm.DEPLOYMENTS.kind(), key()).orElseThrow().json();
    json.withObjectProperty("metadata").remove("managedFields");
    return json;
  }

  void patchDeployment(String patch) {
    api.send(
        "PATCH",
        Mcm.DEPLOYMENTS.kind().path(key()),
        "application/merge-patch+json",
        json(patch).toString());
  }

  int managerReplicas() {
    return api.get(Deployment.class, new ObjectKey(seed.namespace(), Mcm.NAME))
        .orElseThrow()
        .getSpec()
        .getReplicas();
  }

  /** A Worker's spec with a pool for each of these changes of the usual one. */
  static String pools(String first, String second) {
    return "{type: acme, pools: [%s, %s]}".formatted(pool(first), pool(second));
  }

  /** The VMs of a pool. */
  List<String> vmsOf(String pool) {
    return manager.vms().stream()
        .filter(vm -> vm.startsWith(seed.namespace() + "-" + pool + "-"))
        .sorted()
        .toList();
  }

  void until(BooleanSupplier condition) {
    try {
      Polling.until(
          Duration.ofSeconds(30),
          () -> condition.getAsBoolean() ? Optional.empty() : Optional.of("it does not hold"));
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** The controller's writes to the objects of the manager, after so many requests. */
  List<ApiRequest> machineWritesAfter(int requests) {
    return seed.requests().stream()
        .skip(requests)
        .filter(request -> request.isWrite() && request.path().contains("machine.sapcloud.io"))
        .toList();
  }
}
