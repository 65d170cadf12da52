package dev.trowel.maintenance.decision;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Strings;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.Shoot;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.random.RandomGenerator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The time of day in which a Shoot may be maintained. It is fixed in UTC, with no daylight saving,
 * and both ends belong to it. Runs start only in the <em>effective</em> window, which ends 15
 * minutes earlier.
 */
public final class MaintenanceWindow {
  private static final Duration DAY = Duration.ofDays(1);
  private static final Duration MARGIN = Duration.ofMinutes(15);
  private static final LocalTime LAST_SECOND = LocalTime.of(23, 59, 59);
  private static final MaintenanceWindow ALL_DAY =
      new MaintenanceWindow(LocalTime.MIDNIGHT, LAST_SECOND, LAST_SECOND);

  /** The offset can be wider than {@link ZoneOffset} allows. */
  private static final Pattern TIME =
      Pattern.compile(
          "([01]\\d|2[0-3])([0-5]\\d)([0-5]\\d)(?:[.,]\\d+)?([+-])([01]\\d|2[0-4])([0-5]\\d|60)");

  private record Written(@Nullable String begin, @Nullable String end) {}

  private final LocalTime begin;
  private final LocalTime end;
  private final LocalTime effectiveEnd;

  private MaintenanceWindow(LocalTime begin, LocalTime end, LocalTime effectiveEnd) {
    this.begin = begin;
    this.end = end;
    this.effectiveEnd = effectiveEnd;
  }

  /**
   * Reads two times such as {@code 220000+0100}.
   *
   * @throws IllegalArgumentException if a time has another form
   */
  public static MaintenanceWindow parse(String begin, String end) {
    LocalTime first = utc("begin", begin);
    LocalTime last = utc("end", end);
    return new MaintenanceWindow(first, last, last.minus(MARGIN));
  }

  /**
   * A Shoot's window. Without one it is the whole day, with nothing taken off.
   *
   * @throws ExtensionException naming the field, if the window cannot be read or leaves no time to
   *     start
   */
  public static MaintenanceWindow of(Shoot shoot) {
    Written written =
        shoot
            .field(Written.class, "spec", "maintenance", "timeWindow")
            .orElse(new Written(null, null));
    if (written.begin() == null && written.end() == null) {
      return ALL_DAY;
    }
    try {
      MaintenanceWindow window =
          parse(Strings.nullToEmpty(written.begin()), Strings.nullToEmpty(written.end()));
      // Otherwise taking off the margin would turn it into nearly the whole day.
      checkArgument(
          window.length().compareTo(MARGIN) > 0 && !window.begin.equals(window.end),
          "end: must be more than 15 minutes after the begin");
      return window;
    } catch (IllegalArgumentException e) {
      throw new ExtensionException(shoot + ": spec.maintenance.timeWindow." + e.getMessage());
    }
  }

  /** The begin, in UTC. */
  public LocalTime begin() {
    return begin;
  }

  /** The end, in UTC. */
  public LocalTime end() {
    return end;
  }

  /** The time from begin to end; 24 hours if they are equal. */
  public Duration length() {
    return begin.equals(end) ? DAY : sinceBegin(end);
  }

  /** The time from begin to the effective end. */
  public Duration effectiveLength() {
    return sinceBegin(effectiveEnd);
  }

  /**
   * Whether Gardener's API server would accept the window: 30 minutes to 6 hours, or none given.
   */
  public boolean isAcceptedByGardener() {
    return this == ALL_DAY
        || (length().compareTo(Duration.ofMinutes(30)) >= 0
            && length().compareTo(Duration.ofHours(6)) <= 0);
  }

  /** Whether the instant is in the window as it is written. */
  public boolean contains(Instant instant) {
    return sinceBegin(instant).compareTo(sinceBegin(end)) <= 0;
  }

  /** Whether the instant is in the effective window. */
  public boolean allowsStartAt(Instant instant) {
    return sinceBegin(instant).compareTo(effectiveLength()) <= 0;
  }

  /** The latest begin that is not after the instant. */
  public Instant lastBegin(Instant instant) {
    return instant.truncatedTo(ChronoUnit.SECONDS).minus(sinceBegin(instant));
  }

  /** The first begin that is not before the instant. */
  public Instant nextBegin(Instant instant) {
    Instant last = lastBegin(instant);
    return last.equals(instant) ? last : last.plus(DAY);
  }

  /**
   * An instant in the next effective window, drawn evenly. During a window, the next one is
   * tomorrow's.
   */
  public Instant randomStart(Instant now, RandomGenerator random) {
    return nextBegin(now).plusNanos(random.nextLong(Math.max(1, effectiveLength().toNanos())));
  }

  /** The window as text, such as {@code 21:00-22:00 UTC}. */
  @Override
  public String toString() {
    return begin + "-" + end + " UTC";
  }

  private Duration sinceBegin(Instant instant) {
    return sinceBegin(LocalTime.ofInstant(instant, ZoneOffset.UTC));
  }

  private Duration sinceBegin(LocalTime time) {
    return Duration.ofSeconds(
        Math.floorMod(time.toSecondOfDay() - begin.toSecondOfDay(), DAY.toSeconds()));
  }

  private static LocalTime utc(String field, String text) {
    Matcher parts = TIME.matcher(text);
    checkArgument(parts.matches(), "%s: \"%s\" is not a time such as 220000+0100", field, text);
    int[] number =
        IntStream.of(1, 2, 3, 5, 6).map(group -> Integer.parseInt(parts.group(group))).toArray();
    long offsetMinutes = number[3] * 60L + number[4];
    return LocalTime.of(number[0], number[1], number[2])
        .plusMinutes(parts.group(4).equals("+") ? -offsetMinutes : offsetMinutes);
  }
}
