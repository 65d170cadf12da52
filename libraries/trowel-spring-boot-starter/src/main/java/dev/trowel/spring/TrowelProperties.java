package dev.trowel.spring;

import dev.trowel.core.admission.WebhookSettings;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The {@code trowel.*} properties. An unknown one stops the start. The descriptions below are what
 * an IDE shows.
 *
 * @param enabled Whether the controllers and webhooks start with the application.
 * @param name Name of the extension, such as provider-acme. The Leases and the webhooks carry it.
 *     Defaults to spring.application.name.
 * @param namespace Namespace for leader election and the heartbeat. Defaults to the pod's. Outside
 *     a pod, setting it turns both on.
 * @param kubeconfig Kubeconfig file of the seed. By default the application's KubernetesClient is
 *     used, or else $KUBECONFIG, the pod's service account or ~/.kube/config.
 * @param context Context of the kubeconfig. Defaults to its current one.
 * @param master Address of the API server, in place of the kubeconfig's.
 * @param controllers Names of the controllers to run. Defaults to all.
 * @param disabledControllers Names of the controllers not to run. The heartbeat is named heartbeat.
 * @param workers How many objects a controller serves at once, by the controller's name.
 * @param extensionClasses Values of spec.class to serve. By default each controller decides.
 * @param ignoreOperationAnnotation Whether to also reconcile at start-up and on each change of a
 *     spec. By default each controller decides.
 * @param shutdownTimeout How long a shutdown waits for cancelled reconciles.
 * @param gardenerVersion Version of the gardenlet, for the actuators' own use.
 * @param selfHostedShootCluster Whether this runs in a self-hosted shoot, which then gets the
 *     webhooks for shoots.
 * @param healthBindAddress Address, such as :8081, at which to serve /healthz and /readyz. By
 *     default they are not served.
 * @param metricsBindAddress Address, such as :8080, at which to serve /metrics. By default it is
 *     not served.
 * @param leaderElection Leader election among the replicas.
 * @param heartbeat Lease by which the gardenlet knows that the health checks are current.
 * @param webhook Server for the Webhook beans.
 */
@ConfigurationProperties(prefix = "trowel", ignoreUnknownFields = false)
record TrowelProperties(
    @DefaultValue("true") boolean enabled,
    @DefaultValue("") String name,
    @DefaultValue("") String namespace,
    @DefaultValue("") String kubeconfig,
    @DefaultValue("") String context,
    @DefaultValue("") String master,
    @DefaultValue List<String> controllers,
    @DefaultValue List<String> disabledControllers,
    @DefaultValue Map<String, Integer> workers,
    @DefaultValue List<String> extensionClasses,
    @Nullable Boolean ignoreOperationAnnotation,
    @DefaultValue("20s") @DurationUnit(ChronoUnit.SECONDS) Duration shutdownTimeout,
    @DefaultValue("") String gardenerVersion,
    boolean selfHostedShootCluster,
    @DefaultValue("") String healthBindAddress,
    @DefaultValue("") String metricsBindAddress,
    @DefaultValue LeaderElection leaderElection,
    @DefaultValue Heartbeat heartbeat,
    @DefaultValue Webhook webhook) {

  /**
   * The properties {@code trowel.leader-election.*}.
   *
   * @param enabled Whether only the replica that holds a Lease runs controllers. Defaults to true
   *     in a pod, and wherever trowel.namespace is set.
   * @param leaseName Name of the Lease. Defaults to the extension's name with -leader-election.
   */
  record LeaderElection(@Nullable Boolean enabled, @DefaultValue("") String leaseName) {}

  /**
   * The properties {@code trowel.heartbeat.*}.
   *
   * @param namespace Namespace of the heartbeat's Lease. Defaults to trowel.namespace.
   * @param interval How often the Lease is renewed.
   */
  record Heartbeat(
      @DefaultValue("") String namespace,
      @DefaultValue("30s") @DurationUnit(ChronoUnit.SECONDS) Duration interval) {}

  /**
   * The properties {@code trowel.webhook.*}.
   *
   * @param host Address to listen on. Defaults to all.
   * @param port Port to listen on. With 0, a free one is taken.
   * @param mode How API servers call the webhooks. Defaults to url if there is one, else service.
   * @param url Host and optional port that API servers call in the mode url.
   * @param servicePort Port of the Service. With 0, it is the server's.
   * @param namespace Namespace of the Service and the certificates. Defaults to trowel.namespace.
   * @param ownerNamespace Namespace that owns the webhook configurations. Defaults to the same.
   * @param disabled Names of the webhooks not to serve, or * for all.
   */
  record Webhook(
      @DefaultValue("") String host,
      @DefaultValue("443") int port,
      WebhookSettings.@Nullable Mode mode,
      @DefaultValue("") String url,
      int servicePort,
      @DefaultValue("") String namespace,
      @DefaultValue("") String ownerNamespace,
      @DefaultValue List<String> disabled) {}
}
