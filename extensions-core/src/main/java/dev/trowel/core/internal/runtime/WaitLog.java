package dev.trowel.core.internal.runtime;

import com.google.common.base.Stopwatch;
import dev.trowel.core.internal.shared.text.Excerpts;
import dev.trowel.core.internal.shared.wait.Polling;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the reason of one lasting wait, and then each new reason, at most once in 5 s. */
final class WaitLog {
  private static final Logger LOG = LoggerFactory.getLogger(WaitLog.class);

  private final String subject;
  private final Stopwatch silent = Stopwatch.createStarted();
  private String logged = "";

  WaitLog(String subject) {
    this.subject = subject;
  }

  void note(String reason) {
    if (!reason.equals(logged) && silent.elapsed().compareTo(Polling.QUIET_TIME) >= 0) {
      LOG.info("{} is waiting: {}", subject, Excerpts.of(reason, 2_000));
      logged = reason;
      silent.reset().start();
    }
  }
}
