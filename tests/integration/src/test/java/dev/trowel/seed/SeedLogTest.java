package dev.trowel.seed;

import static dev.trowel.seed.Landscape.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** What an operator reads at the default log level. */
class SeedLogTest extends LandscapeTest {
  private final Logger logger = (Logger) LoggerFactory.getLogger("dev.trowel.seed");
  private final List<String> lines = new CopyOnWriteArrayList<>();
  private final AppenderBase<ILoggingEvent> listener =
      new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
          lines.add(event.getFormattedMessage());
        }
      };

  @BeforeEach
  void listen() {
    listener.start();
    logger.setLevel(Level.INFO);
    logger.addAppender(listener);
  }

  @AfterEach
  void stopListening() {
    logger.detachAppender(listener);
    logger.setLevel(null);
  }

  @Test
  void aBootstrapAndATeardownSayWhenTheyBeginAndEnd() {
    land.create("");
    land.pass(land.controller());
    Landscape.delete(land.garden, land.path());

    eventually(
        () ->
            assertThat(lines)
                .containsSubsequence(
                    "Bootstrapping the cluster of Seed " + land.name,
                    "Bootstrapped the cluster of Seed " + land.name,
                    "Tearing down the cluster of Seed " + land.name,
                    "Tore down the cluster of Seed " + land.name,
                    "Released Seed " + land.name));
  }

  @Test
  void aHeartbeatSaysWhenItWorksAgain() {
    String recovered = "The heartbeat of Seed " + land.name + " works again";
    land.namespace("gardener-system-seed-lease");
    land.create("");
    land.start(land.controller().heartbeat(true));
    land.refuse(request -> request.path().equals("/healthz"));
    eventually(() -> assertThat(lines).anyMatch(line -> line.startsWith("The heartbeat fails")));
    assertThat(lines).doesNotContain(recovered);

    land.testkit.faults().heal();

    eventually(() -> assertThat(lines).containsOnlyOnce(recovered));
  }
}
