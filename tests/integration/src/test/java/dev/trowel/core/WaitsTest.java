package dev.trowel.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A call that waits for objects through its context. */
class WaitsTest extends Stage {
  private static final Source<ConfigMap> SIGNALS =
      Source.all(ConfigMap.class).where("metadata.name", "go");

  private final AtomicInteger looks = new AtomicInteger();

  @Test
  void resultsAreStoredBeforeTheWaitWhichReadsFromOneWatch() {
    on(
        "reconcile",
        (infrastructure, context) -> {
          context.set(Infrastructure.NODES_CIDR, "10.0.0.0/16");
          context.storeResults();
          awaitSignal(context);
        });
    start();
    Infrastructure created = create();
    await().until(() -> looks.get() > 3);

    assertThat(outcome(seed.get(created))).isEqualTo("Create/Processing");
    assertThat(seed.get(created).field(String.class, "status", "nodesCIDR"))
        .contains("10.0.0.0/16");
    signal();

    seed.awaitSucceeded(created, OperationType.CREATE);
    assertThat(seed.requests())
        .filteredOn(request -> request.path().contains("/configmaps") && !request.isWatch())
        .hasSize(1);
  }

  @Test
  void withoutTheRightToWatchEachLookAsksTheServer() {
    seed.faults()
        .inject(Fault.FORBIDDEN, (ApiRequest it) -> it.path().startsWith("/api/v1/configmaps"));
    on("reconcile", (infrastructure, context) -> awaitSignal(context));
    start();
    Infrastructure created = create();
    await().until(() -> looks.get() > 1);

    signal();

    seed.awaitSucceeded(created, OperationType.CREATE);
  }

  private void awaitSignal(Context context) throws InterruptedException {
    context.await(
        Duration.ofMinutes(1),
        () -> {
          looks.incrementAndGet();
          return context.watched(SIGNALS, seed.namespace()).isEmpty()
              ? Optional.of("there is no signal")
              : Optional.empty();
        });
  }

  private void signal() {
    ApiClient.of(seed.client())
        .createOrPatch(
            ResourceKind.untyped(ConfigMap.class),
            new ObjectKey(seed.namespace(), "go"),
            json -> {});
  }
}
