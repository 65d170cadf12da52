package dev.trowel.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.OperationType;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A ControlPlane that goes into hibernation succeeds, and is reconciled until it is asleep. */
@WithSeed
class RepeatedReconcileTest {
  private final Recorder<ControlPlane> actuator = new Recorder<>();
  private final AtomicBoolean apiServerIsUp = new AtomicBoolean(true);

  @BeforeEach
  void repeatWhileTheApiServerIsUp() {
    actuator.on(
        "reconcile", (plane, context) -> context.set(ControlPlane.REQUEUE, apiServerIsUp.get()));
  }

  @Test
  @Tag("slow")
  void theRepeatOutlivesARestartAndLeavesNothingBehind(TestSeed seed) {
    start(seed);
    ControlPlane plane = Sample.CONTROL_PLANE.created(seed);
    seed.stop();
    actuator.calls.clear();
    apiServerIsUp.set(false);

    start(seed);

    ControlPlane asleep = seed.awaitSucceeded(plane, OperationType.RECONCILE);
    assertThat(actuator.calls).containsExactly("reconcile");
    assertThat(asleep.annotations()).containsOnlyKeys(Annotations.TIMESTAMP);
  }

  @Test
  @Tag("slow")
  void aRepeatThatChangesNothingWritesNothingButARequestIsAnswered(TestSeed seed) {
    start(seed);
    ControlPlane plane = Sample.CONTROL_PLANE.created(seed);

    await().atMost(Duration.ofSeconds(30)).until(() -> actuator.calls.size() > 2);
    assertThat(seed.get(plane).resourceVersion()).isEqualTo(plane.resourceVersion());

    seed.requestReconcile(plane, "region: south");
    seed.awaitSucceeded(plane, OperationType.RECONCILE);
  }

  @Test
  void theStoredAnnotationStartsARepeat(TestSeed seed) throws IOException {
    apiServerIsUp.set(false);
    start(seed);
    ControlPlane plane = Sample.CONTROL_PLANE.created(seed);
    seed.stop();
    try (InputStream sample = getClass().getResourceAsStream("/stored/repeat-annotation-1.json")) {
      seed.patch(plane, new String(sample.readAllBytes(), UTF_8));
    }

    start(seed);

    seed.awaitSucceeded(plane, OperationType.RECONCILE);
  }

  private void start(TestSeed seed) {
    seed.start(Sample.CONTROL_PLANE.with(actuator).build());
  }
}
