package dev.trowel.core.internal.shared.error;

import static dev.trowel.core.error.ErrorCode.INFRA_DEPENDENCIES;
import static dev.trowel.core.error.ErrorCode.INFRA_QUOTA_EXCEEDED;
import static dev.trowel.core.error.ErrorCode.INFRA_UNAUTHORIZED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.error.KnownCodes;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailureTest {
  private static final KnownCodes TABLE =
      KnownCodes.none()
          .with(INFRA_UNAUTHORIZED, "denied")
          .with(INFRA_DEPENDENCIES, "in use|DENIED");

  @Test
  void messagesAreJoinedAlongTheChainWithoutRepeats() {
    assertThat(
            Failure.messageOf(
                new IllegalStateException(
                    "outer", new CompletionException(new IOException("inner")))))
        .isEqualTo("outer: inner");
    assertThat(
            Failure.messageOf(new IllegalStateException("outer: inner", new IOException("inner"))))
        .isEqualTo("outer: inner");
    assertThat(Failure.messageOf(new NullPointerException()))
        .isEqualTo("java.lang.NullPointerException");
    assertThat(Failure.messageOf(new NoSuchFileException("/a")))
        .isEqualTo("NoSuchFileException: /a");
  }

  @Test
  void theFirstLinkWithCodesDecidesAndEachSuppressedFailureAddsItsOwn() {
    Exception thrown =
        new ExtensionException(
            "a",
            new ExtensionException(
                "b", new ExtensionException("c", INFRA_UNAUTHORIZED), INFRA_QUOTA_EXCEEDED));
    thrown.addSuppressed(new IOException("d", new ExtensionException("e", INFRA_DEPENDENCIES)));

    assertThat(Failure.of(thrown, TABLE))
        .extracting(Failure::message, Failure::codes)
        .containsExactly("a: b: c; d: e", List.of(INFRA_QUOTA_EXCEEDED, INFRA_DEPENDENCIES));
  }

  @Test
  void theTableCodesOnlyWhatHasNoCode() {
    assertThat(Failure.of(new IOException("Access Denied"), TABLE).codes())
        .containsExactly(INFRA_DEPENDENCIES, INFRA_UNAUTHORIZED);
    assertThat(Failure.of(new ExtensionException("denied", INFRA_QUOTA_EXCEEDED), TABLE).codes())
        .containsExactly(INFRA_QUOTA_EXCEEDED);
  }

  @Test
  void aDelayOfZeroMeansTheBackOff() {
    assertThat(Failure.of(ExtensionException.requeueAfter(Duration.ZERO), TABLE))
        .extracting(Failure::message, Failure::retryDelay)
        .containsExactly("requeue in 0s", Optional.empty());
  }

  @Test
  void aCircleOfCausesEnds() {
    Exception first = new Exception("first");
    first.initCause(new Exception("second", first));

    assertThat(Failure.messageOf(first)).isEqualTo("first: second");
  }

  @ParameterizedTest
  @CsvSource({
    "PT0.5S,500ms",
    "PT5S,5s",
    "PT90S,1m30s",
    "PT1H,1h0m0s",
    "PT49H1.25S,49h0m1.25s",
    "PT0.0000015S,1.5µs",
    "PT0.000000007S,7ns",
    "PT-1M,-1m0s"
  })
  void delaysReadAsInGo(Duration delay, String text) {
    assertThat(ExtensionException.requeueAfter(delay)).hasMessage("requeue in " + text);
  }

  @Test
  void aTableSeesCausesAndSuppressedExceptionsAndOutlivesATestThatThrows() {
    KnownCodes table =
        KnownCodes.none()
            .with(INFRA_UNAUTHORIZED, SQLException.class, e -> e.getCause().getMessage().isEmpty())
            .with(INFRA_DEPENDENCIES, SQLException.class, e -> e.getErrorCode() == 409)
            .with(INFRA_QUOTA_EXCEEDED, SQLException.class, e -> e.getErrorCode() == 429);
    Exception wrapper = new IOException("no hint", new SQLException("no hint", "", 409));
    assertThat(Failure.of(wrapper, table).codes()).containsExactly(INFRA_DEPENDENCIES);

    wrapper.addSuppressed(new SQLException("no hint", "", 429));
    assertThat(new Redactor().read(wrapper, table).codes())
        .containsExactly(INFRA_DEPENDENCIES, INFRA_QUOTA_EXCEEDED);
    assertThat(Failure.of(new IOException("409"), table).codes()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "region, eu-west-1, true",
    "AWS_DEFAULT_REGION, us-gov-west-1, true",
    "regionName, RegionOne, true",
    "zone, europe-west1-b, true",
    "location, westus2, true",
    "password, eu-west-1, false",
    "regionToken, eu-west-1, false",
    "region, wJalrXUtnFEMI/K7MDENG, false",
    "region, 3f9a1c07b2e44d58, false",
    "location, https://user:word@host, false"
  })
  void onlyTheNameOfAPlaceStaysReadable(String key, String value, boolean readable) {
    Redactor redactor = new Redactor();
    redactor.hide(key, value.getBytes(UTF_8));

    assertThat(redactor.clean("Value (" + value + "z) is invalid"))
        .isEqualTo("Value (" + (readable ? value : "[redacted]") + "z) is invalid");
  }

  @Test
  void hiddenValuesLeaveTextsAndStackTraces() {
    Redactor redactor = new Redactor();
    Stream.of("hunter22\n", "hunter22-and-more", "true")
        .forEach(value -> redactor.hide(value.getBytes(UTF_8)));

    assertThat(redactor.clean("hunter22-and-more is true, aHVudGVyMjIK"))
        .isEqualTo("[redacted] is true, [redacted]");
    assertThat(
            Throwables.getStackTraceAsString(
                redactor.clean(new IOException("login", new IOException("bad hunter22")))))
        .contains("login", "bad [redacted]")
        .doesNotContain("hunter22");
  }

  @Test
  void aHugeErrorIsLoggedBrieflyWithItsRootCauseAndNoPartOfASecret() {
    Redactor redactor = new Redactor();
    redactor.hide("QQQQQQQZ".getBytes(UTF_8));
    Exception huge = new IOException("QQQQQQQZ.".repeat(120_000), new IOException("the root"));

    Loggable logged = Loggable.of(redactor.clean(huge));

    assertThat(logged.summary())
        .hasSizeLessThan(2_001)
        .endsWith("the root")
        .doesNotContain("Q", "Z");
    assertThat(Throwables.getStackTraceAsString(logged))
        .hasSizeLessThan(20_000)
        .contains("the root")
        .doesNotContain("QQ", "QZ");
  }

  @Test
  void theLoggerGetsTheExceptionItselfUnlessThatHoldsASecret() {
    Redactor redactor = new Redactor();
    redactor.hide("hunter22".getBytes(UTF_8));
    Exception plain = new IOException("login", new IllegalStateException("refused"));
    Exception cause = new IllegalStateException("refused");
    cause.addSuppressed(new IOException("bad hunter22"));

    assertThat(Loggable.of(redactor.clean(plain)).logged()).isSameAs(plain);
    assertThat(
            Throwables.getStackTraceAsString(
                Loggable.of(redactor.clean(new IOException("login", cause))).logged()))
        .startsWith("java.io.IOException: login")
        .doesNotContain("hunter22");
  }

  @Test
  void aTableThatThrowsGivesNoCode() {
    KnownCodes flawed = KnownCodes.none().with(INFRA_UNAUTHORIZED, "(a|b)*c");

    assertThat(Failure.of(new IOException("ab".repeat(100_000)), flawed).codes()).isEmpty();
  }
}
