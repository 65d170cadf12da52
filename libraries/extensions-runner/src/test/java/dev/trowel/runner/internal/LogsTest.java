package dev.trowel.runner.internal;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.LoggingEvent;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LogsTest {
  @Test
  void textLinesShowControlCharactersAsEscapes() {
    assertThat(Logs.line(event("a\u001b[2Jb\u009bc\bd\nforged"), Logs.Format.TEXT))
        .endsWith("a\\u001b[2Jb\\u009bc\\u0008d\n\tforged\n");
  }

  @ParameterizedTest
  @EnumSource
  void aHugeMessageKeepsItsStartAndItsEnd(Logs.Format format) {
    assertThat(Logs.line(event("start" + "x".repeat(1_000_000) + "end"), format))
        .hasSizeLessThan(16_384)
        .contains("startx", "xend");
  }

  private static LoggingEvent event(String message) {
    LoggingEvent event = new LoggingEvent();
    event.setLevel(Level.ERROR);
    event.setLoggerName("test");
    event.setInstant(Instant.EPOCH);
    event.setMDCPropertyMap(Map.of());
    event.setMessage(message);
    return event;
  }
}
