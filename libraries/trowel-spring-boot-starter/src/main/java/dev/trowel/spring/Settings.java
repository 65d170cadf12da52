package dev.trowel.spring;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.internal.shared.host.Pod;
import dev.trowel.core.internal.shared.host.Switches;
import dev.trowel.core.model.ExtensionClass;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.springframework.core.env.Environment;

/**
 * The properties with their defaults filled in, and what they mean for the controllers.
 *
 * @param namespace empty if there is none, and so no leader election and no heartbeat
 * @param webhookHome the namespace in which Gardener says that the webhooks run; may be empty
 */
record Settings(TrowelProperties given, String name, String namespace, String webhookHome) {
  private static final CharMatcher NOT_IN_NAMES =
      CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('0', '9')).negate();

  static Settings of(TrowelProperties given, Environment environment, KubernetesClient client) {
    String application = environment.getProperty("spring.application.name", "");
    String name =
        firstOf(
            given.name(),
            NOT_IN_NAMES.trimAndCollapseFrom(application.toLowerCase(Locale.ROOT), '-'));
    checkArgument(
        !name.isEmpty(), "the extension has no name; set spring.application.name or trowel.name");
    boolean inPod = Pod.isReplicaFor(client);
    String namespace =
        firstOf(
            given.namespace(),
            environment.getProperty("LEADER_ELECTION_NAMESPACE", ""),
            inPod ? Pod.namespace().orElse("") : "");
    Boolean election = given.leaderElection().enabled();
    checkArgument(
        !namespace.isEmpty() || !(election == null ? inPod : election),
        "leader election needs a namespace; set trowel.namespace, or"
            + " trowel.leader-election.enabled=false");
    return new Settings(
        given, name, namespace, environment.getProperty("WEBHOOK_CONFIG_NAMESPACE", ""));
  }

  /** Returns the controllers that are switched on. A name that none of them has is refused. */
  List<Controller> select(List<Controller> all) {
    List<String> names = all.stream().map(Controller::name).toList();
    Switches.requireKnown("trowel.controllers", switches().enabled(), names);
    Switches.requireKnown("trowel.disabled-controllers", switches().disabled(), names);
    Switches.requireKnown("trowel.workers", List.copyOf(given.workers().keySet()), names);
    return all.stream().filter(controller -> switches().isOn(controller.name())).toList();
  }

  void applyTo(Controllers.Builder builder) {
    builder
        .name(name)
        .shutdownTimeout(given.shutdownTimeout())
        .gardenerVersion(given.gardenerVersion());
    given.workers().forEach(builder::workers);
    if (namespace.isEmpty() || Boolean.FALSE.equals(given.leaderElection().enabled())) {
      builder.withoutLeaderElection();
    } else {
      builder.leaderElection(
          namespace, firstOf(given.leaderElection().leaseName(), name + "-leader-election"));
    }
    String heartbeatNamespace = firstOf(given.heartbeat().namespace(), namespace);
    if (heartbeatNamespace.isEmpty() || !switches().isOn(Switches.HEARTBEAT)) {
      builder.withoutHeartbeat();
    } else {
      builder.heartbeat(heartbeatNamespace, given.heartbeat().interval());
    }
    if (!given.extensionClasses().isEmpty()) {
      builder.extensionClasses(
          given.extensionClasses().stream()
              .map(ExtensionClass::new)
              .toArray(ExtensionClass[]::new));
    }
    if (given.ignoreOperationAnnotation() != null) {
      builder.ignoreOperationAnnotation(given.ignoreOperationAnnotation());
    }
  }

  WebhookSettings forWebhooks() {
    TrowelProperties.Webhook webhook = given.webhook();
    WebhookSettings settings =
        WebhookSettings.named(name)
            .withRuntimeInstance(webhookHome.startsWith("runtime-extension-"))
            .withSelfHostedShoot(given.selfHostedShootCluster())
            .withHost(webhook.host())
            .withPort(webhook.port())
            .withNamespace(firstOf(webhook.namespace(), webhookHome, namespace))
            .withOwnerNamespace(webhook.ownerNamespace())
            .withDisabled(webhook.disabled());
    if (webhook.servicePort() != 0) {
      settings = settings.withServicePort(webhook.servicePort());
    }
    if (!webhook.url().isEmpty()) {
      settings = settings.withUrl(webhook.url());
    }
    return webhook.mode() == null ? settings : settings.withMode(webhook.mode());
  }

  private Switches switches() {
    return new Switches(given.controllers(), given.disabledControllers());
  }

  private static String firstOf(String... values) {
    return Stream.of(values).filter(value -> !value.isEmpty()).findFirst().orElse("");
  }
}
