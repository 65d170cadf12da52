package dev.trowel.seed.flow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.seed.bootstrap.BootstrapContext;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;

@SuppressWarnings("deprecation")
class ForwardersTest {
  private final List<String> ran = new CopyOnWriteArrayList<>();
  private final List<String> reports = new CopyOnWriteArrayList<>();
  private final FlowContext context =
      new FlowContext() {
        @Override
        public Executor executor() {
          return work -> new Thread(work).start();
        }

        @Override
        public void progress(int percent, String description) {
          reports.add(percent + " " + description);
        }
      };

  private Task note(String name) {
    return given -> {
      assertThat(given).isSameAs(context);
      ran.add(name);
    };
  }

  @Test
  void everyTaskGetsTheContextThatTheFlowWasRunWith() throws InterruptedException {
    Duration limit = Duration.ofMinutes(1);
    Task failsOnce =
        given -> {
          note("try").run(given);
          if (ran.size() == 1) {
            throw new IllegalStateException("not yet");
          }
        };
    Task fails =
        given -> {
          throw new IllegalStateException("recovered");
        };
    Flow flow =
        Flow.named("Up")
            .atOnce(1)
            .add("a", failsOnce.retry(Duration.ZERO, limit))
            .skip("b", "a")
            .add(
                "c",
                Task.sequence(
                    Task.parallel(note("timed").timeout(limit)),
                    fails.recover(failure -> note(failure.getMessage()))),
                "b")
            .build();

    flow.run(context);
    flow.reversed("Down", step -> Optional.of(note(step))).run(context);

    assertThat(ran).containsExactly("try", "try", "timed", "recovered", "c", "b", "a");
    assertThat(reports).contains("0 Starting Up", "100 Down finished");
  }

  @Test
  void aBootstrapContextRunsFlowsOfEitherPackage() {
    assertThat(BootstrapContext.class)
        .isAssignableTo(FlowContext.class)
        .isAssignableTo(dev.trowel.core.flow.FlowContext.class);
  }
}
