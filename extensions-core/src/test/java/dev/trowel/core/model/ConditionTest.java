package dev.trowel.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionTest {
  private static final Instant THEN = Instant.parse("2026-01-01T00:00:00Z");
  private static final Instant NOW = Instant.parse("2026-01-02T00:00:00Z");

  @ParameterizedTest
  @CsvSource({
    "True,Fine,false,false",
    "False,Fine,true,false",
    "True,Other,false,true",
    "False,Other,true,true"
  })
  void eachTimeMovesOnlyWithWhatItDates(
      String status, String reason, boolean transition, boolean update) {
    Condition stored =
        Condition.of("Healthy", ConditionStatus.TRUE, "Fine", "m").following(null, THEN);

    Condition next =
        Condition.of("Healthy", new ConditionStatus(status), reason, "m")
            .following(stored, NOW.plusMillis(700));

    assertThat(next.lastTransitionTime()).isEqualTo(transition ? NOW : THEN);
    assertThat(next.lastUpdateTime()).isEqualTo(update ? NOW : THEN);
  }

  @Test
  void emptyTextsGetGardenersPlaceholders() {
    assertThat(Condition.of("T", ConditionStatus.TRUE, "", ""))
        .extracting(Condition::reason, Condition::message)
        .containsExactly("Unspecified", "No message given.");
    assertThat(Condition.initial("T"))
        .extracting(Condition::status, Condition::reason)
        .containsExactly(ConditionStatus.UNKNOWN, "ConditionInitialized");
  }
}
