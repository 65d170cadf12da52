package dev.trowel.components;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.trowel.kinds.Extension;
import dev.trowel.testkit.FakeContext;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

@WithSeed
class LoadedFilesTest {
  @Test
  void anEntryWithoutAValueStaysAndAFieldWithoutOneCanBeFilledIn(TestSeed seed) {
    AtomicReference<DaemonSet> loaded = new AtomicReference<>();
    Components<Extension> components =
        Components.<Extension>named("acme")
            .inSeed(
                (extension, shoot) -> {
                  loaded.set(shoot.load("declared/blanks.yaml", DaemonSet.class));
                  throw new IllegalStateException("loaded");
                });

    assertThatThrownBy(
            () ->
                FakeContext.of(Extension.class, "type: acme")
                    .withSeedClient(seed.client())
                    .run(components::reconcile))
        .hasStackTraceContaining("loaded");

    PodSpec pod = loaded.get().getSpec().getTemplate().getSpec();
    assertThat(pod.getNodeSelector()).containsExactly(entry("node-role.kubernetes.io/edge", ""));
    assertThat(pod.getVolumes()).isEmpty();
    assertThat(pod.getContainers().get(0).getEnv()).isEmpty();
  }
}
