package dev.trowel.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.runner.internal.UsageException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class WebhookFlagsTest {
  @Test
  void onlyTheVariableMakesARuntimeInstance() {
    WebhookSettings byVariable =
        parse().settings("acme", Map.of("WEBHOOK_CONFIG_NAMESPACE", "runtime-extension-acme"));

    assertThat(byVariable.name()).isEqualTo("acme-runtime");
    assertThat(byVariable.ownerNamespace()).isEqualTo("runtime-extension-acme");
    assertThat(settings("--webhook-config-namespace=runtime-extension-acme").name())
        .isEqualTo("acme");
  }

  @Test
  void eachFlagReachesTheSettings() {
    assertThat(
            settings(
                "--webhook-config-server-host=127.0.0.1",
                "--webhook-config-server-port=10250",
                "--webhook-config-service-port=443",
                "--webhook-config-mode=url",
                "--webhook-config-url=acme.example:8443",
                "--webhook-config-namespace=home",
                "--webhook-config-owner-namespace=owner",
                "--webhook-config-cert-dir=/nowhere"))
        .extracting(
            it -> it.host() + ":" + it.port(),
            it -> it.servicePort().orElse(0),
            WebhookSettings::url,
            WebhookSettings::namespace,
            WebhookSettings::ownerNamespace)
        .containsExactly("127.0.0.1:10250", 443, "acme.example:8443", "home", "owner");
    assertThat(parse("--disable-webhooks=a", "--webhook-config-url=").isConfigured()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''|true|true",
        "\"*\"|false|false",
        "*|false|false",
        "a|false|true",
        "\"a\",b|false|false"
      })
  void theDisabledListIsCsv(String list, boolean a, boolean b) {
    WebhookSettings settings = settings("--disable-webhooks=" + list);

    assertThat(settings.isEnabled("a")).isEqualTo(a);
    assertThat(settings.isEnabled("b")).isEqualTo(b);
  }

  @ParameterizedTest
  @CsvSource({"server-port, 65536", "service-port, https", "mode, proxy", "namespace, Home"})
  void aWrongValueIsNamedWithItsFlag(String flag, String value) {
    assertThatExceptionOfType(UsageException.class)
        .isThrownBy(() -> settings("--webhook-config-" + flag + "=" + value))
        .withMessageContainingAll("--webhook-config-" + flag, value);
  }

  private static WebhookSettings settings(String... args) {
    return parse(args).settings("acme", Map.of());
  }

  private static WebhookFlags parse(String... args) {
    return CommandLine.populateCommand(new WebhookFlags(), args);
  }
}
