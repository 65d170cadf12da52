package dev.trowel.healthcheck;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ConditionStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionsTest {
  private static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");
  private static final Health SOON =
      Health.progressing("starting", Duration.ofMinutes(5), ErrorCode.INFRA_DEPENDENCIES);

  @Test
  void allHealthy() {
    assertThat(text(Health.healthy(), Health.healthy()))
        .isEqualTo("True HealthCheckSuccessful [] All health checks successful");
  }

  @Test
  void aCheckThatCouldNotRunOutranksAllOthersAndGroupsAreHeaded() {
    assertThat(
            text(
                SOON,
                Health.unhealthy("down."),
                Health.unchecked("timeout"),
                Health.unhealthy("gone")))
        .isEqualTo(
            "Unknown ConditionCheckError [] failed to execute 1 health check: Unable to execute"
                + " check: timeout. Failed checks: 1) down. 2) gone. Progressing check: starting.");
    assertThat(text(Health.unchecked("a"), Health.unchecked("b")))
        .endsWith("failed to execute 2 health checks: 1) a. 2) b.");
  }

  @Test
  void anUnhealthyCheckOutranksAProgressingOneAndCodesAreJoined() {
    assertThat(
            text(
                SOON,
                Health.unhealthy(
                    "down", ErrorCode.CONFIGURATION_PROBLEM, ErrorCode.INFRA_DEPENDENCIES)))
        .isEqualTo(
            "False HealthCheckUnsuccessful [ERR_CONFIGURATION_PROBLEM, ERR_INFRA_DEPENDENCIES]"
                + " Failed check: down. Progressing check: starting.");
  }

  @Test
  void progressWithoutAThresholdIsFalse() {
    assertThat(text(Health.progressing("starting")))
        .isEqualTo("False HealthCheckUnsuccessful [] starting.");
    assertThat(text(SOON))
        .isEqualTo("Progressing HealthCheckProgressing [ERR_INFRA_DEPENDENCIES] starting.");
  }

  @ParameterizedTest
  @CsvSource({
    "True,60,Progressing",
    "Progressing,5,Progressing",
    "Progressing,6,False",
    "Unknown,1,Progressing",
    "Unknown,6,False",
    "False,0,False"
  })
  void progressLastsForTheSmallestThreshold(String before, int minutesAgo, String after) {
    Condition old =
        Condition.of("T", new ConditionStatus(before), "r", "m")
            .following(null, NOW.minus(Duration.ofMinutes(minutesAgo)));

    Condition next =
        Conditions.of(
            "T",
            List.of(
                Health.progressing("slow", Duration.ofHours(2)), SOON, Health.progressing("none")),
            Optional.of(old),
            NOW);

    assertThat(next.status()).hasToString(after);
  }

  private static String text(Health... findings) {
    Condition condition = Conditions.of("T", List.of(findings), Optional.empty(), NOW);
    return condition.status()
        + " "
        + condition.reason()
        + " "
        + condition.codes()
        + " "
        + condition.message();
  }
}
