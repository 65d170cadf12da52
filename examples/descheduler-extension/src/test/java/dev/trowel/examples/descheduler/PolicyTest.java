package dev.trowel.examples.descheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.kinds.Extension;
import dev.trowel.testkit.FakeContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
  private static final String DEFAULTS = "{\"kind\": \"P\", \"profiles\": [{\"name\": \"d\"}]}";

  @Test
  void withoutProfilesTheDefaultOnesStay() {
    assertThat(laidOver("{maxNoOfPodsToEvictTotal: 0, nodeSelector: pool=a}"))
        .isEqualTo(
            json(
                """
                {"kind": "P", "profiles": [{"name": "d"}],
                 "maxNoOfPodsToEvictTotal": 0, "nodeSelector": "pool=a"}\
                """));
  }

  @Test
  void profilesReachTheDeschedulerAsWritten() {
    String profiles =
        """
        [{"name": "old",
          "pluginConfig": [{"name": "PodLifeTime", "args": {"maxPodLifeTimeSeconds": 86400}}],
          "plugins": {"deschedule": {"enabled": ["PodLifeTime"]}}}]\
        """;

    JsonNode policy =
        laidOver(
            "{apiVersion: descheduler/v1alpha2, kind: DeschedulerPolicy, profiles: %s}"
                .formatted(json(profiles)));

    assertThat(policy.path("profiles")).isEqualTo(json(profiles));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {maxNoOfPodsToEvictTotal: -1} | .maxNoOfPodsToEvictTotal: must not be negative
          {maxNoOfPodsToEvictPerNode: many} | .maxNoOfPodsToEvictPerNode: must be
          {nodeSelector: "a in (b"} | .nodeSelector:
          {metricsProviders: []} | .metricsProviders: unknown field
          {profiles: [{}]} | .profiles[0].name: Required value
          {profiles: [{name: a, pluginConfig: [{name: Nope}]}]} | .profiles[0].pluginConfig[0].name: must be one of
          {profiles: [{name: a, plugins: {balance: {enabled: [PodLifeTime]}}}]} | .profiles[0]: plugins.balance: PodLifeTime belongs in deschedule
          {profiles: [{name: a, plugins: {balance: {enabled: [RemoveDuplicates]}}}]} | .profiles[0]: pluginConfig: needs an entry for RemoveDuplicates
          {profiles: [{name: a, plugins: {filter: {enabled: [DefaultEvictor]}}}]} | .profiles[0]: plugins: DefaultEvictor is always on
          """)
  void aBadPolicyIsAConfigurationProblemThatNamesTheField(String policy, String message) {
    assertThatExceptionOfType(ExtensionException.class)
        .isThrownBy(() -> laidOver(policy))
        .withMessageContaining("spec.providerConfig" + message)
        .satisfies(e -> assertThat(e.codes()).containsExactly(ErrorCode.CONFIGURATION_PROBLEM));
  }

  private static JsonNode laidOver(String policy) {
    return json(
        FakeContext.of(Extension.class, "{type: descheduler, providerConfig: %s}".formatted(policy))
            .providerConfig(Policy.class)
            .laidOver(DEFAULTS));
  }

  private static JsonNode json(String text) {
    return Json.read(text, JsonNode.class);
  }
}
