package dev.trowel.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.OperationType;
import dev.trowel.infrastructure.Infrastructure;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.search.MeterNotFoundException;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** What the status, the log and the gauges tell an operator about an object that is stuck. */
class OnCallTest extends Stage {
  private final Logger logger = (Logger) LoggerFactory.getLogger("dev.trowel.core");
  private final List<ILoggingEvent> events = new CopyOnWriteArrayList<>();
  private final AppenderBase<ILoggingEvent> listener =
      new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
          events.add(event);
        }
      };

  @BeforeEach
  void listen() {
    listener.start();
    logger.setLevel(Level.DEBUG);
    logger.setAdditive(false);
    logger.addAppender(listener);
  }

  @AfterEach
  void stopListening() {
    logger.detachAppender(listener);
    logger.setAdditive(true);
    logger.setLevel(null);
  }

  @Test
  @Tag("slow")
  void aLastingWaitShowsItsRedactedReasonInTheStatusTheLogAndTheKitsTimeout() {
    String reason = "the gateway of [redacted] is pending";
    seed.setCredentials(Map.of("key", "hunter22"));
    on(
        "reconcile",
        (infrastructure, context) -> {
          var unused = context.secret("cloudprovider");
          context.await(NEVER, () -> Optional.of("the gateway of hunter22 is pending"));
        });
    start();

    Infrastructure stuck = create();

    seed.await(
        stuck,
        "show its reason",
        now -> now.lastOperation().filter(last -> last.description().contains(reason)).isPresent());
    assertThat(linesAbout(stuck)).filteredOn(line -> line.contains(reason)).hasSize(1);
    assertThat(events).noneMatch(event -> event.getFormattedMessage().contains("hunter22"));
    assertThat(requests()).filteredOn("Processing"::equals).hasSize(2);
    seed.setTimeout(Duration.ofMillis(100));
    assertThatThrownBy(() -> seed.awaitSucceeded(stuck, OperationType.CREATE))
        .hasMessageContaining("says: Reconciling the infrastructure; waiting: " + reason);
  }

  @Test
  void aQuickWaitCostsNoRequestAndDebugShowsTheTriggerTheStepsAndTheRequests() {
    AtomicInteger checks = new AtomicInteger();
    on(
        "reconcile",
        (infrastructure, context) ->
            context.await(
                NEVER, () -> Optional.of("not yet").filter(it -> checks.incrementAndGet() < 3)));
    start();

    Infrastructure done = created();

    assertThat(requests()).filteredOn("Processing"::equals).hasSize(1);
    await().until(() -> linesAbout(done).toString().contains("Successfully reconciled"));
    assertThat(String.join("\n", linesAbout(done)))
        .containsSubsequence(
            "is queued, because it is new", "Step CLAIM", ": PATCH /apis/", "Step ACT")
        .doesNotContain("not yet");
  }

  @Test
  void aClassThatIsNotServedGetsOneLine() {
    start();

    Infrastructure other = seed.create(Infrastructure.class, "{type: acme, class: seed}");
    settle();

    assertThat(linesAbout(other))
        .singleElement()
        .asString()
        .endsWith("its class is seed, and the controller serves only [shoot]");
  }

  @Test
  void aFailureIsLoggedUnderItsOwnClassAndCountedWithItsCodeAndAge() {
    on("reconcile", throwing(new ExtensionException("no room", ErrorCode.INFRA_QUOTA_EXCEEDED)));
    Infrastructure failing = create();
    MeterRegistry registry = new SimpleMeterRegistry();
    Clock inAnHour = Clock.offset(Clock.systemUTC(), Duration.ofHours(1));
    try (RunningControllers running =
        Controllers.builder(seed.client())
            .with(builder().clock(inAnHour).build())
            .metrics(registry)
            .start()) {
      await()
          .ignoreException(MeterNotFoundException.class)
          .untilAsserted(
              () -> {
                running.updateGauges();
                assertThat(gauge(registry, "objects", "state", "Error")).isEqualTo(1);
                assertThat(gauge(registry, "object_errors", "code", "ERR_INFRA_QUOTA_EXCEEDED"))
                    .isEqualTo(1);
              });
      assertThat(gauge(registry, "oldest_unfinished_operation_seconds"))
          .isBetween(3_600.0, 3_900.0);

      on("reconcile", (infrastructure, context) -> {});
      seed.requestOperation(failing, "reconcile");
      await()
          .untilAsserted(
              () -> {
                running.updateGauges();
                assertThat(gauge(registry, "oldest_unfinished_operation_seconds")).isZero();
              });
      assertThat(gauge(registry, "objects", "state", "Succeeded")).isEqualTo(1);
      assertThat(registry.find("trowel_extension_object_errors").gauges()).isEmpty();
    }
    assertThat(events)
        .filteredOn(event -> event.getThrowableProxy() != null)
        .isNotEmpty()
        .allSatisfy(
            event -> {
              assertThat(event.getFormattedMessage()).contains(failing.key().toString());
              assertThat(event.getThrowableProxy().getClassName())
                  .isEqualTo(ExtensionException.class.getName());
            });
  }

  private static double gauge(MeterRegistry registry, String name, String... tags) {
    return registry
        .get("trowel_extension_" + name)
        .tags(tags)
        .tag("kind", "Infrastructure")
        .gauge()
        .value();
  }

  private List<String> linesAbout(Infrastructure object) {
    return events.stream()
        .map(ILoggingEvent::getFormattedMessage)
        .filter(line -> line.contains(object.key().toString()))
        .toList();
  }
}
