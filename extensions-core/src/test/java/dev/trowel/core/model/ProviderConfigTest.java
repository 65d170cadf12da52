package dev.trowel.core.model;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.trowel.core.model.Manifests.widget;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.core.internal.json.ProviderJson;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.internal.shared.error.Failure;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProviderConfigTest {
  enum Tier {
    SMALL,
    LARGE
  }

  record Zone(String name, int size) {}

  @Group("acme.example.com")
  @Version("v1")
  record Settings(
      String cidr, @Nullable Tier tier, List<Zone> zones, Map<String, String> tags, boolean nat) {
    Settings {
      checkArgument(!cidr.equals("0.0.0.0/0"), "cidr must not be everything");
    }
  }

  record OwnKind(String kind) {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  record Tolerant(@Nullable String cidr) {}

  @Test
  void whatIsOptionalMayBeLeftOut() {
    assertThat(
            config(
                "{apiVersion: acme.example.com/v1, kind: Settings, cidr: 10.0.0.0/8}",
                Settings.class))
        .isEqualTo(new Settings("10.0.0.0/8", null, List.of(), Map.of(), false));
    assertThat(config("null", Tolerant.class)).isEqualTo(new Tolerant(null));
  }

  @Test
  void aClassCanReadTheTypeFieldsAndTolerateOthers() {
    assertThat(config("{apiVersion: v1, kind: K}", OwnKind.class).kind()).isEqualTo("K");
    assertThat(config("{cidr: c, other: 1}", Tolerant.class).cidr()).isEqualTo("c");
    assertThat(config("{kind: K}", JsonNode.class).has("kind")).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "null | .cidr: Required value",
        "{cidr: 5} | .cidr: must be a string",
        "{cidr: {a: b}} | .cidr: must be a string",
        "{cidr: c, zoens: []} | .zoens: unknown field; the known ones are cidr, nat, tags, tier,"
            + " zones",
        "{cidr: c, zones: a} | .zones: must be a list",
        "{cidr: c, zones: [null]} | .zones[0]: Required value",
        "{cidr: c, zones: [{name: a}, {size: 1}]} | .zones[1].name: Required value",
        "{cidr: c, zones: [{name: a, size: '3'}]} | .zones[0].size: must be a whole number",
        "{cidr: c, zones: [{name: a, size: 99999999999}]} | .zones[0].size: is out of range",
        "{cidr: c, nat: 'yes'} | .nat: must be true or false",
        "{cidr: c, tier: HUGE} | .tier: must be one of \"SMALL\", \"LARGE\"",
        "{cidr: 0.0.0.0/0} | : cidr must not be everything",
        "{cidr: c, kind: Other} | .kind: is \"Other\", but must be \"Settings\"",
        "[a] | : must be an object"
      })
  void aConfigThatDoesNotFitIsAConfigurationProblemThatNamesTheField(
      String config, String message) {
    Failure failure =
        Failure.of(catchThrowable(() -> config(config, Settings.class)), KnownCodes.none());

    assertThat(failure.message()).isEqualTo("Widget shoot--a/w: spec.providerConfig" + message);
    assertThat(failure.codes()).containsExactly(ErrorCode.CONFIGURATION_PROBLEM);
  }

  @Test
  void nestingPastTheLimitIsRefusedAndLeavesTheRestReadable() {
    var widget =
        new Manifests.Widget(
            RawJson.of(
                "{\"spec\":{\"type\":\"t\",\"providerConfig\":{\"a\":%s%s}}}"
                    .formatted("[".repeat(9000), "]".repeat(9000))));

    assertThat(widget.type()).isEqualTo("t");
    assertThatThrownBy(() -> widget.providerConfig(Tolerant.class))
        .hasMessageContaining("spec.providerConfig: exceeds the limit of 200 levels");
  }

  @Test
  void stateIsWrittenWithItsTypeAndReadLeniently() {
    assertThat(ProviderJson.encode(new Settings("c", null, List.of(), Map.of(), true)))
        .isEqualTo(
            Manifests.yaml(
                "{apiVersion: acme.example.com/v1, kind: Settings, cidr: c, zones: [], tags: {},"
                    + " nat: true}"));
    assertThat(widget("status: {state: {size: 2, addedLater: x}}").state(Zone.class))
        .contains(new Zone(null, 2));
    assertThatThrownBy(() -> ProviderJson.encode("text"))
        .hasMessageContaining("must be written as a JSON object");
  }

  private static <T> T config(String yaml, Class<T> type) {
    return widget("spec: {providerConfig: %s}".formatted(yaml)).providerConfig(type);
  }
}
