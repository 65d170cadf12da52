package dev.trowel.interop.landscape;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/** Maintenance windows. */
public final class Windows {
  private static final DateTimeFormatter FORMAT =
      DateTimeFormatter.ofPattern("HHmm'00+0000'").withZone(ZoneOffset.UTC);

  private Windows() {}

  /** A Shoot's {@code timeWindow} of three hours. */
  public static ObjectNode beginningIn(Duration delay) {
    Instant begin = Instant.now().plus(delay);
    return Json.object()
        .put("begin", FORMAT.format(begin))
        .put("end", FORMAT.format(begin.plus(Duration.ofHours(3))));
  }
}
