package dev.trowel.core.internal.shared.options;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.core.reconcile.QueueOptions;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class CopyableTest {
  @Test
  void aCopyKeepsTheOtherOptionsAndLeavesTheOriginalAlone() {
    QueueOptions original = QueueOptions.named("a").withWorkers(7);

    QueueOptions copy = original.withTimeLimit(Duration.ofSeconds(1));

    assertThat(copy.name()).isEqualTo("a");
    assertThat(copy.workers()).isEqualTo(7);
    assertThat(copy.timeLimit()).hasSeconds(1);
    assertThat(original.timeLimit()).hasMinutes(3);
  }
}
