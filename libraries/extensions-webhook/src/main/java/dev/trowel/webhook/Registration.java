package dev.trowel.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.net.HostAndPort;
import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.admission.WebhookSettings.Mode;
import dev.trowel.core.internal.shared.json.Mappers;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.webhook.Webhook.FailurePolicy;
import dev.trowel.webhook.Webhook.Target;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookConfiguration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Computes webhook configurations. They spell out what an API server would default, so one that is
 * stored and up to date equals the computed one.
 *
 * @param webhooks the enabled ones
 * @param port the one that the listener has taken
 */
record Registration(WebhookSettings settings, List<Webhook> webhooks, int port) {
  /** The two kinds of configuration. */
  enum Phase {
    MUTATING(ResourceKind.untyped(MutatingWebhookConfiguration.class)),
    VALIDATING(ResourceKind.untyped(ValidatingWebhookConfiguration.class));

    @SuppressWarnings("ImmutableEnumChecker") // A ResourceKind never changes.
    final ResourceKind<AnyObject> kind;

    Phase(ResourceKind<AnyObject> kind) {
      this.kind = kind;
    }

    static Phase of(Webhook webhook) {
      return webhook.isMutating() ? MUTATING : VALIDATING;
    }
  }

  /** The webhooks that a target's configuration lists, in its order. */
  List<Webhook> listedIn(Target place, Phase phase) {
    return webhooks.stream()
        .filter(webhook -> Phase.of(webhook) == phase)
        .filter(
            webhook ->
                webhook.target() == place || (settings.isSelfHostedShoot() && place == Target.SEED))
        .sorted(comparing(Webhook::name))
        .toList();
  }

  /** A target's configuration, unless it would have no entries. */
  Optional<ObjectNode> configuration(Target place, Phase phase, String bundle) {
    ObjectNode configuration =
        Json.object().put("apiVersion", phase.kind.apiVersion()).put("kind", phase.kind.kind());
    configuration
        .putObject("metadata")
        .put("name", settings.fullName() + (place == Target.SHOOT ? "-shoot" : ""))
        .putObject("labels")
        .put("remediation.webhook.shoot.gardener.cloud/exclude", "true");
    ArrayNode entries = configuration.putArray("webhooks");
    for (Webhook webhook : listedIn(place, phase)) {
      List<List<LabelSelector>> selectors =
          Lists.cartesianProduct(
              orAll(webhook.namespaceSelectors()), orAll(webhook.objectSelectors()));
      for (int i = 0; i < selectors.size(); i++) {
        ObjectNode entry = entry(webhook, i == 0 ? "" : "-" + (i + 1), selectors.get(i).get(1));
        entry.set("namespaceSelector", Mappers.exactTree(selectors.get(i).get(0)));
        entry.set(
            "clientConfig",
            address(place, webhook.path())
                .put("caBundle", Base64.getEncoder().encodeToString(bundle.getBytes(UTF_8))));
        entries.add(entry);
      }
    }
    return entries.isEmpty() ? Optional.empty() : Optional.of(configuration);
  }

  /** What each shoot gets. */
  List<AnyObject> forShoots(String bundle) {
    return Stream.of(Phase.values())
        .flatMap(phase -> configuration(Target.SHOOT, phase, bundle).stream())
        .map(AnyObject::of)
        .toList();
  }

  /** The names and addresses under which API servers call. */
  static List<String> hosts(WebhookSettings settings) {
    if (settings.mode() == Mode.URL) {
      return List.of(HostAndPort.fromString(settings.url()).getHost());
    }
    String inNamespace = settings.fullName() + "." + settings.namespace();
    return List.of(settings.fullName(), inNamespace, inNamespace + ".svc");
  }

  private static List<LabelSelector> orAll(List<LabelSelector> alternatives) {
    return alternatives.isEmpty() ? List.of(new LabelSelector()) : alternatives;
  }

  private ObjectNode entry(Webhook webhook, String suffix, LabelSelector objects) {
    ObjectNode entry =
        Json.object()
            .put(
                "name",
                "%s%s.%s.extensions.gardener.cloud"
                    .formatted(
                        webhook.name(), suffix, settings.name().replaceFirst("^provider-", "")))
            .put("matchPolicy", "Exact")
            .put("sideEffects", "None")
            .put("timeoutSeconds", Math.toIntExact(webhook.timeout().toSeconds()))
            .put(
                "failurePolicy", webhook.failurePolicy() == FailurePolicy.FAIL ? "Fail" : "Ignore");
    if (webhook.isMutating()) {
      entry.put("reinvocationPolicy", "Never");
    }
    entry.putArray("admissionReviewVersions").add("v1").add("v1beta1");
    entry.set("objectSelector", Mappers.exactTree(objects));
    ArrayNode rules = entry.putArray("rules");
    for (ResourceKind<?> kind : webhook.kinds()) {
      ObjectNode rule = rules.addObject();
      rule.putArray("operations").add("CREATE").add("UPDATE");
      rule.putArray("apiGroups").add(kind.group());
      rule.putArray("apiVersions").add(kind.version());
      ArrayNode resources = rule.putArray("resources").add(kind.plural());
      webhook.subresources().forEach(name -> resources.add(kind.plural() + "/" + name));
      rule.put("scope", "*");
    }
    return entry;
  }

  private ObjectNode address(Target place, String path) {
    ObjectNode address = Json.object();
    int servicePort = settings.servicePort().orElse(port);
    if (settings.mode() == Mode.SERVICE && place == Target.SEED) {
      address
          .putObject("service")
          .put("name", settings.fullName())
          .put("namespace", settings.namespace())
          .put("port", servicePort)
          .put("path", path);
      return address;
    }
    HostAndPort authority =
        settings.mode() == Mode.URL
            ? url()
            : HostAndPort.fromParts(settings.fullName() + "." + settings.namespace(), servicePort);
    return address.put("url", "https://" + authority + path);
  }

  private HostAndPort url() {
    HostAndPort given = HostAndPort.fromString(settings.url());
    return settings.port() == 0 ? given.withDefaultPort(port) : given;
  }
}
