package dev.trowel.runner;

import dev.trowel.webhook.Webhook;
import dev.trowel.webhook.Webhooks;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.util.List;
import java.util.Map;

/** Has webhooks for one namespace, and no controller. */
final class SampleAdmission {
  private SampleAdmission() {}

  public static void main(String[] args) {
    String namespace = System.getenv("NAMESPACE");
    ExtensionRunner runner =
        ExtensionRunner.named(namespace.replace("--", "-"))
            .with(mutator("first", namespace))
            .withWebhooks(flags -> List.of(mutator("second", namespace)))
            .webhooksOnlyIf(Flags::hasWebhookConfig);
    if (System.getenv("IN_GARDEN") != null) {
      runner.admissionInGarden();
    }
    runner.run(args);
  }

  private static Webhook mutator(String name, String namespace) {
    return Webhooks.mutating(name, ConfigMap.class, (map, old) -> map.setData(Map.of("by", name)))
        .withNamespaceLabels(Map.of("kubernetes.io/metadata.name", namespace));
  }
}
