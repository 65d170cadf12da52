package dev.trowel.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElector;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** Gardener removes an extension's Role before its pod, so a refused Lease is routine. */
class LeaseLogTest extends Stage {
  @Test
  void aRefusedLeaseIsLoggedWithItsCauseAndWithoutAStackTrace() {
    List<ILoggingEvent> lines = new CopyOnWriteArrayList<>();
    AppenderBase<ILoggingEvent> appender =
        new AppenderBase<>() {
          @Override
          protected void append(ILoggingEvent line) {
            lines.add(line);
          }
        };
    var elector = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(LeaderElector.class);
    seed.faults().inject(Fault.FORBIDDEN, request -> request.path().contains("/leases"));
    appender.start();
    elector.addAppender(appender);
    try (KubernetesClient client = seed.faults().newClient(LocalApiServer.shared());
        RunningControllers running =
            Controllers.builder(client)
                .with(builder().build())
                .leaderElection(seed.namespace(), "lease")
                .start()) {

      await().until(() -> lines.stream().anyMatch(line -> line.getThrowableProxy() != null));
      assertThat(running.isLeader()).isFalse();
    } finally {
      elector.detachAppender(appender);
    }

    assertThat(lines.stream().map(ILoggingEvent::getThrowableProxy).filter(Objects::nonNull))
        .allSatisfy(
            failure -> {
              assertThat(failure.getMessage()).contains("an injected fault");
              assertThat(failure.getStackTraceElementProxyArray()).isEmpty();
              assertThat(failure.getCause()).isNull();
            });
  }
}
