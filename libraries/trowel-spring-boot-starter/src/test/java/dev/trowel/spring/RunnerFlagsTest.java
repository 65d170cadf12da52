package dev.trowel.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RunnerFlagsTest {
  @Test
  void aValueMayFollowItsFlagAndAToggleNeedsNone() {
    assertThat(of("--self-hosted-shoot-cluster", "--kubeconfig", "a=b", "--leader-election=false"))
        .isEqualTo(
            Map.of(
                "trowel.self-hosted-shoot-cluster", "true",
                "trowel.kubeconfig", "a=b",
                "trowel.leader-election.enabled", "false"));
  }

  @Test
  void listsAddUpAndOfOtherFlagsTheLastCounts() {
    assertThat(
            of(
                "--disable-controllers=a,b",
                "--disable-controllers=",
                "--disable-controllers=c",
                "--disable-webhooks=\"*\"",
                "--health-bind-address=:1",
                "--health-bind-address=:2",
                "--webhook-config-server-port=1",
                "--webhook-config-server-port="))
        .isEqualTo(
            Map.of(
                "trowel.disabled-controllers", "a,b,c",
                "trowel.webhook.disabled", "*",
                "trowel.health-bind-address", ":2"));
  }

  @Test
  void theApplicationsOwnArgumentsAreLeftAlone() {
    assertThat(of("--server.port=1", "file", "--verbose", "--")).isEmpty();
  }

  @Test
  void debugAppliesToTrowelAlone() {
    assertThat(of("--log-level=debug")).isEqualTo(Map.of("logging.level.dev.trowel", "debug"));
  }

  @Test
  void aMissingOrWrongValueNamesItsFlag() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> of("--kubeconfig", "--log-level=info"))
        .withMessage("--kubeconfig needs a value");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> of("--log-level=loud"))
        .withMessage("--log-level: \"loud\" is none of [debug, info, error]");
  }

  private static Map<String, Object> of(String... arguments) {
    return RunnerFlags.properties(List.of(arguments));
  }
}
