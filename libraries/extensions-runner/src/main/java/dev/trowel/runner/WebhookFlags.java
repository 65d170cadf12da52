package dev.trowel.runner;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.admission.WebhookSettings.Mode;
import dev.trowel.runner.internal.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/**
 * The flags of the webhook server. They are text until they are used, since a chart may pass
 * anything to an extension without webhooks. An empty value stands for the default.
 */
final class WebhookFlags {
  private static final String PREFIX = "--webhook-config-";

  @Option(
      names = PREFIX + "server-host",
      paramLabel = "ADDRESS",
      description = "Where webhooks are served. Default: on all addresses.")
  String host = "";

  @Option(names = PREFIX + "server-port", paramLabel = "PORT", description = "Default: 443.")
  String port = "";

  @Option(
      names = PREFIX + "mode",
      paramLabel = "MODE",
      description = "How API servers call: service, url-service or url. Default: service.")
  String mode = "";

  @Option(names = PREFIX + "url", paramLabel = "HOST[:PORT]", description = "For the mode url.")
  String url = "";

  @Option(
      names = PREFIX + "service-port",
      paramLabel = "PORT",
      description = "The port of the Service. Default: the server's.")
  String servicePort = "";

  @Option(
      names = PREFIX + "namespace",
      paramLabel = "NAME",
      description = "Has the Service and the certificates. Default: $WEBHOOK_CONFIG_NAMESPACE.")
  String namespace = "";

  @Option(
      names = PREFIX + "owner-namespace",
      paramLabel = "NAME",
      description = "Owns the webhook configurations. Default: the same.")
  String ownerNamespace = "";

  /** Charts that come from Go pass this. No certificate is written to a file. */
  @Option(names = PREFIX + "cert-dir", hidden = true)
  String certificateDirectory = "";

  @Option(
      names = "--disable-webhooks",
      paramLabel = "NAME[,NAME...]",
      description = "The webhooks not to serve; * for all.")
  List<String> disabled = new ArrayList<>();

  /** Whether any {@code --webhook-config-…} flag has a value. */
  boolean isConfigured() {
    return Stream.of(
            host, port, mode, url, servicePort, namespace, ownerNamespace, certificateDirectory)
        .anyMatch(value -> !value.isEmpty());
  }

  WebhookSettings settings(String extension, Map<String, String> environment) {
    String home = environment.getOrDefault("WEBHOOK_CONFIG_NAMESPACE", "");
    WebhookSettings settings =
        WebhookSettings.named(extension)
            .withRuntimeInstance(home.startsWith("runtime-extension-"))
            .withHost(host)
            .withDisabled(disabledNames());
    settings =
        apply(
            settings,
            "namespace",
            namespace.isEmpty() ? home : namespace,
            WebhookSettings::withNamespace);
    settings =
        apply(settings, "owner-namespace", ownerNamespace, WebhookSettings::withOwnerNamespace);
    settings = apply(settings, "server-port", port, (it, text) -> it.withPort(number(text)));
    // For Go's flag, 0 is the way to say that it is not set.
    settings =
        apply(
            settings,
            "service-port",
            servicePort,
            (it, text) -> number(text) == 0 ? it : it.withServicePort(number(text)));
    settings = apply(settings, "mode", mode, (it, text) -> it.withMode(mode(text)));
    return settings.mode() == Mode.URL
        ? apply(settings, "url", url, WebhookSettings::withUrl)
        : settings;
  }

  /** Go reads the list as CSV, so charts pass {@code "*"} with the quotes. */
  private List<String> disabledNames() {
    return disabled.stream()
        .flatMap(
            Splitter.on(',').trimResults(CharMatcher.anyOf("\" ")).omitEmptyStrings()
                ::splitToStream)
        .toList();
  }

  private static WebhookSettings apply(
      WebhookSettings settings,
      String flag,
      String value,
      BiFunction<WebhookSettings, String, WebhookSettings> change) {
    try {
      return value.isEmpty() ? settings : change.apply(settings, value);
    } catch (IllegalArgumentException e) {
      throw new UsageException(PREFIX + flag + ": " + e.getMessage());
    }
  }

  private static int number(String text) {
    Integer number = Ints.tryParse(text);
    if (number == null) {
      throw new IllegalArgumentException("\"" + text + "\" is not a port");
    }
    return number;
  }

  private static Mode mode(String text) {
    return switch (text) {
      case "service" -> Mode.SERVICE;
      case "url-service" -> Mode.URL_SERVICE;
      case "url" -> Mode.URL;
      default ->
          throw new IllegalArgumentException(
              "\"" + text + "\" is none of service, url-service and url");
    };
  }
}
