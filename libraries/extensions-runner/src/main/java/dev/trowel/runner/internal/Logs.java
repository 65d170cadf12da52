package dev.trowel.runner.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.shared.text.Excerpts;
import dev.trowel.core.json.Json;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Log lines in the forms that a seed's log pipeline expects, on standard error. */
public final class Logs {
  /** The least that is logged. */
  public enum Threshold {
    DEBUG,
    INFO,
    ERROR
  }

  /** One JSON object a line, or text for people. */
  public enum Format {
    JSON,
    TEXT
  }

  /** Container runtimes split longer lines. */
  private static final int LONGEST_TEXT = 16_000;

  /** What would steer a terminal, or turn the text around. */
  private static final Pattern CONTROL =
      Pattern.compile("[\\p{Cc}\\u2028-\\u202e\\u2066-\\u2069&&[^\\t\\n]]");

  private Logs() {}

  /** Replaces Logback's whole configuration. */
  public static void configure(Threshold threshold, Format format) {
    if (!(LoggerFactory.getILoggerFactory() instanceof LoggerContext context)) {
      return; // The author has chosen another back end, and configures that.
    }
    context.reset();
    ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
    appender.setContext(context);
    appender.setTarget("System.err");
    appender.setEncoder(encoder(format));
    appender.start();
    // Libraries stay at info, since HTTP clients and cloud SDKs log credentials at debug.
    context
        .getLogger(Logger.ROOT_LOGGER_NAME)
        .setLevel(threshold == Threshold.ERROR ? Level.ERROR : Level.INFO);
    context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
    context.getLogger("dev.trowel").setLevel(Level.valueOf(threshold.name()));
  }

  static String line(ILoggingEvent event, Format format) {
    String message = Excerpts.of(requireNonNullElse(event.getFormattedMessage(), ""), LONGEST_TEXT);
    ObjectNode line =
        Json.object()
            .put("level", event.getLevel().toString().toLowerCase(Locale.ROOT))
            .put("ts", event.getInstant().truncatedTo(ChronoUnit.MILLIS).toString())
            .put("logger", event.getLoggerName())
            .put("msg", message);
    ObjectNode context = Json.object();
    new TreeMap<>(event.getMDCPropertyMap()).forEach(context::put);
    context.remove(List.of("level", "ts", "logger", "msg"));
    String trace =
        event.getThrowableProxy() == null
            ? ""
            : Excerpts.of(ThrowableProxyUtil.asString(event.getThrowableProxy()), LONGEST_TEXT);
    if (format == Format.JSON) {
      line.setAll(context);
      return Json.text(trace.isEmpty() ? line : line.put("stacktrace", trace)) + "\n";
    }
    // Whatever follows a line break is indented, so that a user's text cannot pass for a log line.
    String text =
        "%s\t%s\t%s\t%s%s\n%s"
            .formatted(
                line.path("ts").asText(),
                event.getLevel(),
                event.getLoggerName(),
                message,
                context.isEmpty() ? "" : "\t" + Json.text(context),
                trace);
    return CONTROL
        .matcher(text.lines().collect(joining("\n\t", "", "\n")))
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }

  private static LayoutWrappingEncoder<ILoggingEvent> encoder(Format format) {
    LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
    encoder.setCharset(UTF_8);
    encoder.setLayout(
        new LayoutBase<>() {
          @Override
          public String doLayout(ILoggingEvent event) {
            return line(event, format);
          }
        });
    return encoder;
  }
}
