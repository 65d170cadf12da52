package dev.trowel.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.admission.AdmissionWebhook;
import dev.trowel.core.admission.Caller;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.testkit.internal.LoopbackWebhooks;
import io.fabric8.kubernetes.api.model.LabelSelector;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

/**
 * One webhook's registration with a test's API server. A server takes up and drops a configuration
 * a moment after the write, so each has a further entry, the probe, that tells when it has.
 */
final class WebhookConfiguration implements AutoCloseable {
  private static final Duration LIMIT = Duration.ofSeconds(30);

  /** The labels that Gardener puts on a shoot's namespace in the seed. */
  private static final Pattern SEED_LABEL =
      Pattern.compile("[a-z.]+\\.gardener\\.cloud/provider|extensions\\.gardener\\.cloud/.+");

  private static final String PROBE =
      """
      name: probe.trowel.dev
      objectSelector: {matchLabels: {trowel.dev/probe: %s}}
      rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [podtemplates]}]
      """;

  private final String name = "trowel-test-" + UUID.randomUUID();
  private final AtomicBoolean probed = new AtomicBoolean();
  private final ApiClient api;
  private final AnyObject configuration;

  /**
   * Labels the namespace as Gardener would for this webhook, and registers it.
   *
   * @param namespace the shoot's in the seed, to which a seed's webhook is confined; in a shoot,
   *     {@code kube-system}
   */
  WebhookConfiguration(
      AdmissionWebhook webhook,
      Caller caller,
      LoopbackWebhooks listener,
      ApiClient api,
      String namespace) {
    this.api = api;
    Map<String, String> labels =
        webhook.targetsShoots()
            ? Map.of("gardener.cloud/purpose", "kube-system")
            : gardenersLabels(webhook.namespaceSelectors());
    api.createOrPatch(
        Kinds.NAMESPACES,
        ObjectKey.clusterScoped(namespace),
        json -> {
          ObjectNode present = json.withObject("/metadata/labels");
          labels.forEach((key, value) -> present.putIfAbsent(key, present.textNode(value)));
        });

    ObjectNode json = Json.object();
    json.putObject("metadata").put("name", name);
    ArrayNode entries = json.putArray("webhooks");
    ObjectNode address = listener.serve(review -> webhook.answer(review, caller));
    for (LabelSelector namespaces : orAll(webhook.namespaceSelectors())) {
      for (LabelSelector objects : orAll(webhook.objectSelectors())) {
        ObjectNode entry = entry(webhook, Json.tree(namespaces), namespace);
        entry.put("name", "%s.%d.trowel.dev".formatted(webhook.name(), entries.size()));
        entry.set("objectSelector", Json.tree(objects));
        entries.add(calling(address, entry));
      }
    }
    entries.add(calling(listener.serve(this::answerProbe), Yaml.object(PROBE.formatted(name))));
    configuration = api.create(kindFor(webhook), "", json);
  }

  /** Waits until the server calls the webhook. */
  void awaitInForce() {
    if (!Polling.until(LIMIT, this::isInForce)) {
      throw new AssertionError("the API server did not take up " + configuration);
    }
  }

  /** Deletes it, and waits until the server has stopped calling. */
  @Override
  public void close() {
    api.delete(configuration);
    if (!Polling.until(LIMIT, () -> !isInForce())) {
      throw new AssertionError("the API server did not drop " + configuration);
    }
  }

  private boolean isInForce() {
    probed.set(false);
    api.dryRun()
        .create(
            Kinds.of("", "PodTemplate"),
            "kube-system",
            Yaml.object(
                """
                metadata: {name: %s, labels: {trowel.dev/probe: %<s}}
                template: {spec: {containers: [{name: a, image: a}]}}
                """
                    .formatted(name)));
    return probed.get();
  }

  private String answerProbe(String review) {
    probed.set(true);
    return LoopbackWebhooks.allow(review);
  }

  private static ObjectNode entry(AdmissionWebhook webhook, JsonNode selector, String namespace) {
    ObjectNode entry = Json.object().put("timeoutSeconds", webhook.timeout().toSeconds());
    entry.set("namespaceSelector", selector);
    if (!webhook.targetsShoots()) {
      entry
          .withArray("/namespaceSelector/matchExpressions")
          .addObject()
          .put("key", "kubernetes.io/metadata.name")
          .put("operator", "In")
          .putArray("values")
          .add(namespace);
    }
    entry.putArray("rules").addAll(webhook.rules());
    return entry;
  }

  private static List<LabelSelector> orAll(List<LabelSelector> alternatives) {
    return alternatives.isEmpty() ? List.of(new LabelSelector()) : alternatives;
  }

  /** A failed call always fails the write, or a test would not learn of it. */
  private static ObjectNode calling(ObjectNode address, ObjectNode entry) {
    entry.put("failurePolicy", "Fail").put("matchPolicy", "Exact").put("sideEffects", "None");
    entry.putArray("admissionReviewVersions").add("v1");
    return entry.set("clientConfig", address);
  }

  private static Map<String, String> gardenersLabels(List<LabelSelector> selectors) {
    Map<String, String> labels = new LinkedHashMap<>();
    for (LabelSelector selector : selectors) {
      selector.getMatchLabels().forEach(labels::putIfAbsent);
      selector.getMatchExpressions().stream()
          .filter(each -> "In".equals(each.getOperator()) && !each.getValues().isEmpty())
          .forEach(each -> labels.putIfAbsent(each.getKey(), each.getValues().get(0)));
    }
    labels.keySet().removeIf(SEED_LABEL.asMatchPredicate().negate());
    return labels;
  }

  private static ResourceKind<AnyObject> kindFor(AdmissionWebhook webhook) {
    String kind = webhook.isMutating() ? "Mutating" : "Validating";
    return ResourceKind.untyped(
        "admissionregistration.k8s.io",
        "v1",
        kind + "WebhookConfiguration",
        (webhook.isMutating() ? "mutating" : "validating") + "webhookconfigurations",
        false);
  }
}
