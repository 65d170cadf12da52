package dev.trowel.examples.quarkus;

import dev.trowel.core.admission.WebhookSettings;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Where the webhook listens, and how API servers reach it. */
@Singleton
class WebhookAddress {
  @Produces
  WebhookSettings settings(
      @ConfigProperty(name = "acme.webhook.namespace") Optional<String> namespace,
      @ConfigProperty(name = "acme.webhook.host") String host,
      @ConfigProperty(name = "acme.webhook.port") int port,
      @ConfigProperty(name = "acme.webhook.url") Optional<String> url) {
    WebhookSettings settings =
        WebhookSettings.named("provider-acme")
            .withNamespace(namespace.orElse(""))
            .withHost(host)
            .withPort(port);
    return url.map(settings::withUrl).orElse(settings);
  }
}
