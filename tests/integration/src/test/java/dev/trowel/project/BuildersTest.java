package dev.trowel.project;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Named.named;

import dev.trowel.core.Actuator;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.ControllerBuilder;
import dev.trowel.core.controller.PlainController;
import dev.trowel.core.internal.shared.client.ClientPool;
import dev.trowel.core.internal.shared.metrics.Meters;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.reconcile.Tasks;
import dev.trowel.core.reconcile.WorkQueue;
import dev.trowel.csimigration.CsiMigrationController;
import dev.trowel.healthcheck.HealthCheck;
import dev.trowel.healthcheck.HealthCheckController;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.infrastructure.InfrastructureController;
import dev.trowel.maintenance.MaintenanceController;
import dev.trowel.maintenance.MaintenanceScope;
import dev.trowel.seed.SeedClientProvider;
import dev.trowel.seed.SeedController;
import dev.trowel.storageclass.DesiredClasses;
import dev.trowel.storageclass.SeedShoots;
import dev.trowel.storageclass.StorageClassController;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each controller's builder has the shared options, and hands them to the controller's queue. */
class BuildersTest {
  static List<Named<ControllerBuilder<?>>> builders() {
    return List.of(
        named("plain", PlainController.builder(ConfigMap.class, (map, tools) -> Outcome.done())),
        named("extension", InfrastructureController.builder("acme", standIn(Idle.class))),
        named(
            "health",
            HealthCheckController.builder(Infrastructure.class, "acme")
                .check("Healthy", standIn(Unasked.class))),
        named("maintenance", MaintenanceController.builder(MaintenanceScope.allShoots())),
        named("CSI", CsiMigrationController.builder("acme", "1.18")),
        named("seed", SeedController.builder(SeedClientProvider.inCluster(), "north")),
        named("classes", storageClasses()),
        named("classes of shoots", storageClasses().onShoots(SeedShoots.all())));
  }

  @ParameterizedTest
  @MethodSource("builders")
  void aControllerTakesAnyNameThatFitsIntoAFlag(ControllerBuilder<?> builder) {
    assertThat(builder.name("second").build().name()).isEqualTo("second");
    assertThatIllegalArgumentException().isThrownBy(() -> builder.name("No Flag"));
  }

  @ParameterizedTest
  @MethodSource("builders")
  void theSharedOptionsReachTheQueue(ControllerBuilder<?> builder) {
    builder.name("second").workers(7).timeLimit(ofSeconds(11)).backoff(ofSeconds(2), ofSeconds(3));

    QueueOptions queue = queueOf(builder.build());

    assertThat(queue.workers()).isEqualTo(7);
    assertThat(queue.timeLimit()).isEqualTo(ofSeconds(11));
    assertThat(queue.backoffAfter(1)).isEqualTo(ofSeconds(2));
    assertThat(queue.backoffAfter(9)).isEqualTo(ofSeconds(3));
  }

  @Test
  void theShootsAtOnceAreTheWorkersOfAMigrationUnlessThoseAreSet() {
    SeedShoots shoots = SeedShoots.all().atOnce(3);

    assertThat(queueOf(storageClasses().onShoots(shoots).build()).workers()).isEqualTo(3);
    assertThat(queueOf(storageClasses().workers(2).onShoots(shoots).build()).workers())
        .isEqualTo(2);
  }

  private interface Idle extends Actuator<Infrastructure> {}

  private interface Unasked extends HealthCheck<Infrastructure> {}

  private static StorageClassController.Builder storageClasses() {
    return StorageClassController.builder(() -> DesiredClasses.fromYaml(""));
  }

  /** The options of the queue that bears a controller's name. Setting up sends no request. */
  private static QueueOptions queueOf(Controller controller) {
    Map<String, QueueOptions> queues = new HashMap<>();
    Config nowhere = new ConfigBuilder(Config.empty()).withMasterUrl("http://127.0.0.1:0").build();
    try (KubernetesClient client = new KubernetesClientBuilder().withConfig(nowhere).build();
        Tasks tasks = new Tasks();
        ClientPool pool = new ClientPool()) {
      controller.install(
          standIn(
              Setup.class,
              (self, method, arguments) ->
                  switch (method.getName()) {
                    case "client" -> ApiClient.of(client);
                    case "tasks" -> tasks;
                    case "meters" -> standIn(Meters.class);
                    case "clients" -> pool;
                    case "cache" -> standIn(Cache.class);
                    case "queue" -> {
                      QueueOptions options = (QueueOptions) arguments[0];
                      queues.put(options.name(), options);
                      yield standIn(WorkQueue.class);
                    }
                    default -> null;
                  }));
    }
    assertThat(queues).containsKey(controller.name());
    return queues.get(controller.name());
  }

  private static <T> T standIn(Class<T> type) {
    return standIn(type, (self, method, arguments) -> null);
  }

  private static <T> T standIn(Class<T> type, InvocationHandler answers) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, answers));
  }
}
