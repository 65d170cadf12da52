package dev.trowel.maintenance.decision;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import dev.trowel.maintenance.Samples;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MaintenanceWindowTest {
  @TestFactory
  Stream<DynamicTest> givesGardenersAnswers() throws IOException {
    return Samples.answers(
        "windows.jsonl",
        row ->
            assertThat(
                    answer(
                        row.get("begin").asText(),
                        row.get("end").asText(),
                        OffsetDateTime.parse(row.get("instant").asText()).toInstant()))
                .as("%s", row)
                .isEqualTo(row.get("expect")));
  }

  @ParameterizedTest
  @CsvSource({
    "230000+0000,010000+0000,23:00,00:45",
    "220000-0500,230000-0500,03:00,03:45",
    "003000+0100,013000+0100,23:30,00:15",
    "230000+0000,000500+0000,23:00,23:50",
    "000000+2460,010000+2460,23:00,23:45"
  })
  void runsStartUpToAQuarterOfAnHourBeforeTheEndInAnyTimeZone(
      String begin, String end, LocalTime first, LocalTime last) {
    TimeZone original = TimeZone.getDefault();
    try {
      for (String zone : List.of("UTC", "Pacific/Chatham", "America/St_Johns")) {
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        MaintenanceWindow window = MaintenanceWindow.parse(begin, end);

        assertThat(
                Stream.of(
                        first.minusSeconds(1),
                        first,
                        last.plusNanos(999_999_999),
                        last.plusSeconds(1))
                    .map(
                        time ->
                            window.allowsStartAt(
                                LocalDate.of(2030, 3, 31).atTime(time).toInstant(ZoneOffset.UTC))))
            .containsExactly(false, true, true, false);
      }
    } finally {
      TimeZone.setDefault(original);
    }
  }

  @Test
  void startsAreSpreadOverTomorrowsEffectiveWindow() {
    MaintenanceWindow window = MaintenanceWindow.of(Samples.shoot());
    Random random = new Random(3);

    Map<Long, Long> perFiveMinutes =
        Stream.generate(() -> window.randomStart(Samples.NOW, random))
            .limit(900)
            .collect(
                groupingBy(
                    start ->
                        Math.floorDiv(
                            Duration.between(Instant.parse("2030-06-02T22:00:00Z"), start)
                                .toSeconds(),
                            300L),
                    Collectors.counting()));

    assertThat(perFiveMinutes)
        .containsOnlyKeys(0L, 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L)
        .allSatisfy((slot, count) -> assertThat(count).isBetween(60L, 140L));
  }

  @Test
  void withoutAWindowTheWholeDayCounts() {
    assertThat(
            MaintenanceWindow.of(Samples.shoot("spec: {maintenance: null}"))
                .allowsStartAt(Instant.parse("2030-01-01T23:59:59Z")))
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "begin: '22:00' | begin: \"22:00\" is not a time",
        "end: 230000Z | end: \"230000Z\" is not a time",
        "end: null | end: \"\" is not a time",
        "end: 221000+0000 | end: must be more than 15 minutes"
      })
  void aBadWindowNamesItsField(String patch, String message) {
    assertThatThrownBy(
            () ->
                MaintenanceWindow.of(
                    Samples.shoot("spec: {maintenance: {timeWindow: {%s}}}".formatted(patch))))
        .hasMessageStartingWith("Shoot garden-p/s: spec.maintenance.timeWindow." + message);
  }

  private static JsonNode answer(String begin, String end, Instant instant) {
    MaintenanceWindow window;
    try {
      window = MaintenanceWindow.parse(begin, end);
    } catch (IllegalArgumentException e) {
      return Json.object().put("error", true);
    }
    DateTimeFormatter clock = DateTimeFormatter.ISO_LOCAL_TIME;
    ObjectNode answer =
        Json.object()
            .put("error", false)
            .put("utcBegin", clock.format(window.begin()))
            .put("utcEnd", clock.format(window.end()))
            .put("durationSeconds", (int) window.length().toSeconds())
            .put("contains", window.contains(instant))
            .put("allowed", window.isAcceptedByGardener());
    return !window.isAcceptedByGardener()
        ? answer
        : answer
            .put("effectiveEnd", clock.format(window.begin().plus(window.effectiveLength())))
            .put("effectiveContains", window.allowsStartAt(instant))
            .put("nextEarliest", window.nextBegin(instant).toString())
            .put("nextBefore", window.nextBegin(instant).plus(window.effectiveLength()).toString());
  }
}
