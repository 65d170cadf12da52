package dev.trowel.core.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.google.common.io.Resources;
import dev.trowel.core.json.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProviderJsonTest {
  record Lock(String mode) {}

  record Retention(Duration keep, Optional<Duration> grace, Optional<List<Lock>> locks) {}

  record Counted(
      @JsonFormat(shape = JsonFormat.Shape.NUMBER_INT, pattern = "MINUTES") Duration keep) {}

  private static final Retention A_DAY =
      new Retention(Duration.ofDays(1), Optional.empty(), Optional.empty());

  @ParameterizedTest
  @ValueSource(strings = {"'24h'", "'23h60m', 'grace': null", "'PT24H'", "86400"})
  void aDurationIsInGosNotationOrAsEarlierVersionsWroteIt(String fields) {
    RawJson json = json("{'keep': " + fields + "}");
    assertThat(ProviderJson.decodeStrictly(json, Retention.class)).isEqualTo(A_DAY);
    assertThat(ProviderJson.decode(json, Retention.class)).isEqualTo(A_DAY);
  }

  @Test
  void aDocumentIsStoredAsGoReadsIt() throws IOException {
    String stored =
        Resources.toString(Resources.getResource("stored/provider-document.json"), UTF_8).strip();
    Retention value =
        new Retention(A_DAY.keep(), Optional.of(Duration.ofSeconds(90)), Optional.empty());

    assertThat(ProviderJson.encode(value)).hasToString(stored);
    assertThat(ProviderJson.decode(RawJson.of(stored), Retention.class)).isEqualTo(value);
  }

  @Test
  void whatGoCannotHoldAndAnEmptyListComeBackUnchanged() {
    Retention value =
        new Retention(Duration.ofDays(200_000), Optional.empty(), Optional.of(List.of()));
    assertThat(Json.read(ProviderJson.encode(value).toString(), Retention.class)).isEqualTo(value);
  }

  @Test
  void allJsonHasGosNotationUnlessAFormatIsStated() {
    assertThat(Json.text(A_DAY)).isEqualTo("{\"keep\":\"24h0m0s\"}");
    assertThat(Json.tree(Map.of("drain", List.of(Duration.ofMinutes(5)))))
        .hasToString("{\"drain\":[\"5m0s\"]}");
    assertThat(ProviderJson.encode(new Counted(A_DAY.keep()))).hasToString("{\"keep\":1440}");
    assertThat(Json.read("{\"keep\":1440}", Counted.class).keep()).isEqualTo(A_DAY.keep());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'keep': '1 day'} | keep: must be a duration such as 24h or 1h30m",
        "{'keep': 'Plenty'} | keep: must be a duration such as 24h or 1h30m",
        "{'keep': '1h', 'grace': true} | grace: must be a duration such as 24h or 1h30m",
        "{'keep': '1h', 'locks': [{}]} | locks[0].mode: Required value",
        "{} | keep: Required value"
      })
  void aMistakeNamesItsField(String text, String message) {
    assertThatThrownBy(() -> ProviderJson.decodeStrictly(json(text), Retention.class))
        .hasMessageEndingWith(message);
  }

  private static RawJson json(String text) {
    return RawJson.of(text.replace('\'', '"'));
  }
}
