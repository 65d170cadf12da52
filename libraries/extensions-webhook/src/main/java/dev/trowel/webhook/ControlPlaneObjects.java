package dev.trowel.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.shared.edit.Changes;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.kinds.OperatingSystemConfig;
import dev.trowel.webhook.Ensurers.Call;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hands each object of a control plane to the method of the Ensurers that is meant for it. */
final class ControlPlaneObjects {
  private record Route<T>(
      ResourceKind<AnyObject> kind, Class<T> type, Call<T, T> method, List<String> names) {}

  private static final String LABEL =
      "provider.extensions.gardener.cloud/mutated-by-controlplane-webhook";

  private static final ResourceKind<AnyObject> DEPLOYMENT = ResourceKind.untyped(Deployment.class);

  private static final List<Route<?>> ROUTES =
      List.of(
          deployment(Ensurer::kubeApiServer, "kube-apiserver", "virtual-garden-kube-apiserver"),
          deployment(
              Ensurer::kubeControllerManager,
              "kube-controller-manager",
              "virtual-garden-kube-controller-manager"),
          deployment(Ensurer::kubeScheduler, "kube-scheduler"),
          deployment(Ensurer::clusterAutoscaler, "cluster-autoscaler"),
          deployment(Ensurer::machineControllerManager, "machine-controller-manager"),
          deployment(Ensurer::vpnSeedServer, "vpn-seed-server"),
          deployment(
              Ensurer::resourceManager,
              "gardener-resource-manager",
              "virtual-garden-gardener-resource-manager"),
          new Route<>(
              ResourceKind.untyped(StatefulSet.class),
              StatefulSet.class,
              Ensurer::vpnSeedServerStatefulSet,
              List.of("vpn-seed-server")),
          new Route<>(
              ResourceKind.untyped(
                  "autoscaling.k8s.io",
                  "v1",
                  "VerticalPodAutoscaler",
                  "verticalpodautoscalers",
                  true),
              ObjectNode.class,
              Ensurer::machineControllerManagerVpa,
              List.of("machine-controller-manager-vpa")),
          new Route<>(
              ResourceKind.untyped("druid.gardener.cloud", "v1alpha1", "Etcd", "etcds", true),
              ObjectNode.class,
              Ensurer::etcd,
              List.of(
                  "etcd-main",
                  "etcd-events",
                  "virtual-garden-etcd-main",
                  "virtual-garden-etcd-events")));

  private ControlPlaneObjects() {}

  /** A webhook for the kinds that the Ensurers need, narrowed by the label if they all have it. */
  static Webhook webhook(String name, Ensurers ensurers) {
    Webhook webhook = Webhook.mutating(name);
    List<Route<?>> used = ROUTES.stream().filter(it -> ensurers.override(it.method())).toList();
    for (ResourceKind<AnyObject> kind : used.stream().map(Route::kind).distinct().toList()) {
      List<Route<?>> ofKind = used.stream().filter(it -> it.kind().equals(kind)).toList();
      webhook =
          webhook.withEditor(
              kind,
              (draft, old, request) -> {
                String objectName = draft.json().at("/metadata/name").asText();
                for (Route<?> route : ofKind) {
                  if (route.names().contains(objectName)) {
                    ensure(route, ensurers, draft.json(), old, request);
                  }
                }
              });
    }
    // Each method that has no route is about the nodes.
    if (ensurers.overridden() > used.size()) {
      webhook =
          webhook.withEditor(
              OperatingSystemConfig.class,
              (draft, old, request) ->
                  new NodeConfig(ensurers, draft.json(), old, request).ensure());
    }
    boolean needsUnlabelled =
        ensurers.override(Ensurer::resourceManager)
            || ensurers.override(Ensurer::vpnSeedServerStatefulSet)
            || ensurers.override(Ensurer::etcd);
    return needsUnlabelled ? webhook : webhook.withObjectLabels(Map.of(LABEL, "true"));
  }

  private static Route<Deployment> deployment(
      Call<Deployment, Deployment> method, String... names) {
    return new Route<>(DEPLOYMENT, Deployment.class, method, List.of(names));
  }

  private static <T> void ensure(
      Route<T> route,
      Ensurers ensurers,
      ObjectNode json,
      @Nullable AnyObject old,
      RequestContext request)
      throws Exception {
    T object = Json.convert(json, route.type());
    Changes changes = Changes.watch(json, object);
    ensurers.call(
        route.method(),
        object,
        new EnsurerContext<>(
            request,
            json,
            () -> Optional.ofNullable(old).map(it -> Json.convert(it.json(), route.type()))));
    JsonNode result = changes.result();
    json.retain(result.propertyStream().map(Map.Entry::getKey).toList())
        .setAll((ObjectNode) result);
  }
}
