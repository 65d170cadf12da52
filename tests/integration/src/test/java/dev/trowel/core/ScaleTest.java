package dev.trowel.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ScaleTest extends Stage {
  @Test
  void anObjectDoesNotWaitForTheClustersOfOthers() {
    Infrastructure infrastructure = create();
    seed.faults()
        .inject(Fault.HANG, request -> request.path().endsWith("/clusters?resourceVersion=0"));

    try (KubernetesClient client = seed.faults().newClient(LocalApiServer.shared());
        RunningControllers running = Controllers.start(client, builder().build())) {
      seed.awaitSucceeded(infrastructure, OperationType.CREATE);
      assertThat(running.isReady()).isFalse();
    }
  }

  @Test
  @Tag("slow")
  void twoHundredCallsBlockAtOnceAndHoldUpNoOtherController() {
    CountDownLatch blocked = new CountDownLatch(200);
    CountDownLatch released = new CountDownLatch(1);
    on(
        "reconcile",
        (infrastructure, context) -> {
          blocked.countDown();
          released.await();
        });
    seed.start(
        builder().workers(200).build(),
        builder().name("other").extensionClasses(ExtensionClass.SEED).build());
    ApiClient api = ApiClient.of(seed.client());
    ResourceKind<Infrastructure> kind = ResourceKind.of(Infrastructure.class);
    for (int i = 0; i < 200; i++) {
      ObjectNode object = Json.object();
      object.putObject("metadata").put("name", "o" + i);
      object
          .putObject("spec")
          .put("type", "acme")
          .put("region", "r")
          .putObject("secretRef")
          .put("name", "cloudprovider");
      api.create(kind, seed.namespace(), object);
    }

    await().until(() -> blocked.getCount() == 0);
    Gardenlet other = seed.anotherShoot();
    other.awaitSucceeded(
        other.create(Infrastructure.class, "{type: acme, class: seed}"), OperationType.CREATE);

    released.countDown();
    // One request for the whole collection would outlast its time limit on a busy machine.
    api.list(Source.all(kind).in(seed.namespace())).toList().forEach(api::delete);
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> api.list(Source.all(kind).in(seed.namespace())).findAny().isEmpty());
    assertThat(seed.requests()).noneMatch(request -> request.path().matches(".*/secrets(\\?.*)?"));
  }
}
