package dev.trowel.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.controller.Controller;
import dev.trowel.core.model.OperationType;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.infrastructure.InfrastructureController;
import dev.trowel.testkit.ActuatorContract;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The lifecycle under the fault sweep, with an actuator that checks each call against the server.
 */
class CrashTest extends ActuatorContract<Infrastructure> {
  record Saved(String id) {}

  private final Set<String> cloud = ConcurrentHashMap.newKeySet();
  private final Set<String> migrated = ConcurrentHashMap.newKeySet();
  private final List<String> wrongCalls = new CopyOnWriteArrayList<>();

  @Test
  void survivesFaults() {
    sweepFaults();

    assertThat(wrongCalls).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aStopRightAfterTheAnnotationIsRemovedLosesNoRequest(boolean isNew, TestSeed seed) {
    seed.install(kind());
    Infrastructure infrastructure = seed.create(kind(), spec());
    if (!isNew) {
      seed.start(controller());
      seed.awaitSucceeded(infrastructure, OperationType.CREATE);
      seed.stop();
      seed.requestReconcile(infrastructure, "providerConfig: {a: b}");
    }
    seed.faults().injectAt(1, Fault.STOP_AFTER, request -> request.body().contains("annotations"));

    restartWhenStopped(seed);

    seed.awaitSucceeded(infrastructure, isNew ? OperationType.CREATE : OperationType.RECONCILE);
  }

  @ParameterizedTest
  @CsvSource({"STOP_BEFORE,finalizers", "STOP_BEFORE,annotations", "FORBIDDEN,finalizers"})
  void aMigrationEndsWithTheFinalizerGoneBeforeTheAnnotation(
      Fault fault, String field, TestSeed seed) {
    seed.start(controller());
    Infrastructure infrastructure =
        seed.awaitSucceeded(seed.create(kind(), spec()), OperationType.CREATE);
    seed.stop();
    seed.requestOperation(infrastructure, "migrate");
    seed.faults().injectAt(1, fault, request -> request.body().contains(field));

    if (fault == Fault.FORBIDDEN) {
      seed.start(controller());
    } else {
      restartWhenStopped(seed);
    }

    assertThat(Stage.outcome(seed.awaitReleased(infrastructure))).isEqualTo("Migrate/Succeeded");
    List<String> writes =
        seed.requests().stream().filter(ApiRequest::isWrite).map(Stage::label).toList();
    assertThat(writes).endsWith("annotations").contains("finalizers").doesNotContain("Error");
  }

  private void restartWhenStopped(TestSeed seed) {
    seed.start(controller());
    await().until(seed.faults()::isStopped);
    seed.stop();
    seed.faults().heal();
    seed.start(controller());
  }

  @Override
  protected Class<Infrastructure> kind() {
    return Infrastructure.class;
  }

  @Override
  protected String spec() {
    return Stage.SPEC;
  }

  @Override
  protected Set<String> cloudResources(String namespace) {
    return Set.copyOf(cloud);
  }

  @Override
  protected Controller controller() {
    return InfrastructureController.builder(
            "acme",
            new Actuator<>() {
              @Override
              public void reconcile(Infrastructure infrastructure, Context context) {
                requireCurrent("reconcile", infrastructure);
                Saved saved =
                    context.state(Saved.class).orElse(new Saved(UUID.randomUUID().toString()));
                context.saveState(saved);
                cloud.add(saved.id());
                context.setProviderStatus(saved);
              }

              @Override
              public void delete(Infrastructure infrastructure, Context context) {
                requireCurrent("delete", infrastructure);
                context.state(Saved.class).ifPresent(saved -> cloud.remove(saved.id()));
              }

              @Override
              public void migrate(Infrastructure infrastructure, Context context) {
                migrated.add(infrastructure.uid());
              }
            })
        .build();
  }

  private void requireCurrent(String call, Infrastructure given) {
    Infrastructure stored =
        LocalApiServer.shared()
            .client()
            .resources(kind())
            .inNamespace(given.namespace())
            .withName(given.name())
            .get();
    if (migrated.contains(given.uid())) {
      wrongCalls.add(call + " after a migration");
    } else if (stored == null || !stored.uid().equals(given.uid())) {
      wrongCalls.add(call + " for an object that is gone");
    }
  }
}
