package dev.trowel.core.internal.time;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The times in Leases and Events, which the server takes only with exactly six fraction digits. */
public final class MicroTime {
  private static final DateTimeFormatter FORM =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private MicroTime() {}

  /** The instant in that form. */
  public static String format(Instant instant) {
    return FORM.format(instant);
  }
}
