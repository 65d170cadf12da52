package dev.trowel.testkit.internal.webhooks;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.trowel.core.admission.WebhookSet;
import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.testkit.internal.Crds;
import dev.trowel.testkit.internal.Polling;
import dev.trowel.testkit.internal.Yaml;
import dev.trowel.webhook.Webhook;
import dev.trowel.webhook.Webhooks;
import dev.trowel.webhook.internal.Caller;
import dev.trowel.webhook.internal.TestKitAccess;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.PodTemplate;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookConfiguration;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The shipped webhook server, registered with one API server of a test. An API server takes up and
 * drops a configuration a moment after the write, so each configuration has a further webhook, the
 * probe, that tells when it has.
 */
public final class ServedWebhooks {
  private static final Duration LIMIT = Duration.ofSeconds(30);
  private static final String HOST = "127.0.0.1";

  /** One key serves all certificates in a JVM, since making one takes longer than most tests. */
  private static final Supplier<KeyPair> KEY = Suppliers.memoize(ServedWebhooks::newKey);

  /** The labels that Gardener puts on a shoot's namespace in the seed. */
  private static final Pattern SEED_LABEL =
      Pattern.compile("[a-z.]+\\.gardener\\.cloud/provider|extensions\\.gardener\\.cloud/.+");

  private static final String PROBE =
      """
      metadata: {name: %s, labels: {trowel.dev/probe: %<s}}
      template: {spec: {containers: [{name: a, image: a}]}}
      """;

  /** As for a self-hosted shoot, the one API server gets the webhooks of either target. */
  private final WebhookSettings settings =
      WebhookSettings.named("test-" + UUID.randomUUID().toString().substring(0, 8))
          .withSelfHostedShoot(true)
          .withHost(HOST)
          .withPort(0)
          .withUrl(HOST)
          .withKeys(KEY);

  private final AtomicInteger probeCalls = new AtomicInteger();
  private final ApiClient api;
  private final RunningControllers server;

  private ServedWebhooks(ApiClient api, List<Webhook> webhooks, Caller caller) {
    this.api = api;
    List<Webhook> all = new ArrayList<>(webhooks);
    Map<String, String> own = Map.of("trowel.dev/probe", settings.name());
    all.add(
        Webhooks.mutating(
                "mutating-probe", PodTemplate.class, (it, old) -> probeCalls.incrementAndGet())
            .withObjectLabels(own));
    all.add(
        Webhooks.validating(
                "validating-probe",
                PodTemplate.class,
                (it, old) -> {
                  probeCalls.incrementAndGet();
                  return List.of();
                })
            .withObjectLabels(own));
    server = Controllers.start(api.fabric8(), TestKitAccess.get().server(settings, all, caller));
  }

  /**
   * Registers each webhook with the seed or the shoot, and returns when they call it.
   *
   * @param seed an administrator's client, so that the server's own requests are not counted
   * @param atStop takes what must run to undo this
   */
  public static void start(
      ApiClient seed, List<WebhookSet> webhooks, TestCaller caller, Consumer<Runnable> atStop) {
    checkArgument(
        webhooks.stream().allMatch(Webhook.class::isInstance),
        "serve takes single webhooks; pass those of a ShootWebhooks one by one");
    for (Webhook.Target target : Webhook.Target.values()) {
      List<Webhook> ofTarget =
          webhooks.stream().map(Webhook.class::cast).filter(it -> it.target() == target).toList();
      if (!ofTarget.isEmpty()) {
        ApiClient api = target == Webhook.Target.SHOOT ? caller.shootClient() : seed;
        List<Webhook> prepared =
            ofTarget.stream().map(it -> prepare(api, it, caller.shootNamespace())).toList();
        ServedWebhooks served = new ServedWebhooks(api, prepared, caller);
        atStop.accept(served::stop);
        served.awaitProbeCalls(2, "take up");
      }
    }
  }

  /** Deletes the configurations, and goes on answering until the API server has dropped them. */
  private void stop() {
    try (server) {
      Stream.of(MutatingWebhookConfiguration.class, ValidatingWebhookConfiguration.class)
          .map(ResourceKind::untyped)
          .flatMap(kind -> api.get(kind, ObjectKey.clusterScoped(settings.fullName())).stream())
          .forEach(api::delete);
      awaitProbeCalls(0, "drop");
    }
  }

  private void awaitProbeCalls(int expected, String goal) {
    ObjectNode probe = Yaml.object(PROBE.formatted(settings.name()));
    if (!Polling.until(
        LIMIT,
        () -> {
          probeCalls.set(0);
          api.dryRun().create(ResourceKind.untyped(PodTemplate.class), "kube-system", probe);
          return probeCalls.get() == expected;
        })) {
      throw new AssertionError(
          "the API server did not %s the webhook configurations %s %s"
              .formatted(goal, settings.fullName(), server.whyNotReady()));
    }
  }

  /**
   * Installs the webhook's CRDs and labels its namespace as Gardener would. Returns a copy whose
   * failed call always fails the write, or a test would not learn of it. In the seed, which other
   * tests share, the copy is confined to the shoot's namespace.
   */
  private static Webhook prepare(ApiClient api, Webhook webhook, String namespace) {
    webhook.kinds().stream()
        .filter(kind -> kind.group().endsWith(".gardener.cloud") && kind.type() != AnyObject.class)
        .forEach(kind -> Crds.install(api, kind.type()));
    Webhook failing = webhook.withFailurePolicy(Webhook.FailurePolicy.FAIL);
    if (webhook.target() == Webhook.Target.SHOOT) {
      addLabels(api, "kube-system", Map.of("gardener.cloud/purpose", "kube-system"));
      return failing;
    }
    List<LabelSelector> selectors = webhook.namespaceSelectors();
    addLabels(api, namespace, gardenersLabels(selectors));
    LabelSelectorRequirement only =
        new LabelSelectorRequirement("kubernetes.io/metadata.name", "In", List.of(namespace));
    return failing.withNamespaceSelectors(
        (selectors.isEmpty() ? Stream.of(new LabelSelector()) : selectors.stream())
            .map(selector -> selector.edit().addToMatchExpressions(only).build())
            .toArray(LabelSelector[]::new));
  }

  private static void addLabels(ApiClient api, String namespace, Map<String, String> labels) {
    api.createOrPatch(
        Kinds.NAMESPACES,
        ObjectKey.clusterScoped(namespace),
        json -> {
          ObjectNode present = json.withObject("/metadata/labels");
          labels.forEach((key, value) -> present.putIfAbsent(key, present.textNode(value)));
        });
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

  private static KeyPair newKey() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      return generator.generateKeyPair();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("this JVM cannot make RSA keys", e);
    }
  }
}
