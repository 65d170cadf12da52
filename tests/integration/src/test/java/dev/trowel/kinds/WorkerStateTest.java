package dev.trowel.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.trowel.core.model.OperationType;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

@WithSeed
class WorkerStateTest {
  @Test
  void savingTheStateOfAWorkerIsWarnedOf(TestSeed seed) {
    ListAppender<ILoggingEvent> lines = new ListAppender<>();
    lines.start();
    Logger core = (Logger) LoggerFactory.getLogger("dev.trowel.core");
    core.addAppender(lines);
    try {
      Sample.WORKER
          .start(seed)
          .on("reconcile", (worker, context) -> context.saveState(Map.of("a", 1)));
      seed.awaitSucceeded(Sample.WORKER.create(seed), OperationType.CREATE);
      seed.stop();
    } finally {
      core.detachAppender(lines);
    }

    assertThat(lines.list)
        .filteredOn(line -> line.getLevel().equals(Level.WARN))
        .anyMatch(line -> line.getFormattedMessage().contains("the gardenlet clears it"));
  }

  @Test
  void aCallLearnsOfTheVersionAndTheGardenThatItsControllerWasGiven(TestSeed seed) {
    seed.gardenerVersion("v1.133.0");
    seed.garden(seed.client());
    Sample.WORKER
        .start(seed)
        .on(
            "reconcile",
            (worker, context) ->
                context.setProviderStatus(
                    Map.of(
                        context.gardenerVersion().orElseThrow(),
                        context.garden().orElseThrow().fabric8().equals(seed.client()))));

    Worker done = seed.awaitSucceeded(Sample.WORKER.create(seed), OperationType.CREATE);

    assertThat(done.json().at("/status/providerStatus")).hasToString("{\"v1.133.0\":true}");
  }
}
