package dev.trowel.examples.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.model.OperationType;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import dev.trowel.testkit.internal.ChildJvm;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@WithSeed
@Tag("slow")
class EmbeddedOperatorTest {
  @TempDir Path directory;

  @Test
  void ofTwoReplicasOneDoesAllTheWork(TestSeed seed) throws Exception {
    seed.install(Infrastructure.class);
    seed.setTimeout(Duration.ofMinutes(1));
    try (ChildJvm one = replica(seed, "one");
        ChildJvm two = replica(seed, "two")) {
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () ->
                  assertThat(List.of(one.lines(), two.lines()))
                      .allMatch(lines -> lines.toString().contains("has started")));
      Set<String> workers = new HashSet<>();
      for (int i = 0; i < 5; i++) {
        Gardenlet shoot = seed.anotherShoot();
        Infrastructure served =
            shoot.awaitSucceeded(
                shoot.create(Infrastructure.class, "type: embedded"), OperationType.CREATE);
        workers.add(served.providerStatus(SigningActuator.Status.class).orElseThrow().servedBy());
        var map =
            seed.client()
                .resource(
                    new ConfigMapBuilder()
                        .withNewMetadata()
                        .withName("a")
                        .withNamespace(shoot.namespace())
                        .addToLabels("example.com/greet", "")
                        .endMetadata()
                        .build());
        map.create();
        workers.add(await().until(() -> map.get().getData().get("greetedBy"), Objects::nonNull));
      }

      assertThat(workers)
          .containsExactly(
              seed.client()
                  .leases()
                  .inNamespace(seed.namespace())
                  .withName("embedded-operator")
                  .get()
                  .getSpec()
                  .getHolderIdentity());
    }
  }

  private ChildJvm replica(TestSeed seed, String name) throws IOException {
    return new ChildJvm(
        directory,
        EmbeddedOperator.class.getName(),
        List.of(seed.namespace(), name),
        Map.of("KUBECONFIG", LocalApiServer.shared().kubeconfig().toString()));
  }
}
