package dev.trowel.testkit.internal;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.shared.crd.OpenCrds;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Installs CRDs: stand-ins that are derived from the model and accept any field, or those in a
 * directory.
 */
public final class Crds {
  private static final ResourceKind<AnyObject> CRDS =
      ResourceKind.untyped(CustomResourceDefinition.class);

  public static final ResourceKind<AnyObject> MANAGED_RESOURCES =
      ResourceKind.untyped(
          "resources.gardener.cloud", "v1alpha1", "ManagedResource", "managedresources", true);

  /** Every seed has these, and components bring objects of them for Prometheus and autoscaling. */
  public static final List<ResourceKind<AnyObject>> OF_EVERY_SEED =
      List.of(
          monitoring("v1", "ServiceMonitor", "servicemonitors"),
          monitoring("v1", "PodMonitor", "podmonitors"),
          monitoring("v1", "PrometheusRule", "prometheusrules"),
          monitoring("v1alpha1", "ScrapeConfig", "scrapeconfigs"),
          ResourceKind.untyped(
              "autoscaling.k8s.io", "v1", "VerticalPodAutoscaler", "verticalpodautoscalers", true));

  /** The fields that a garden's API server can select by, and a CRD only if it says so. */
  private static final Map<String, List<String>> SELECTABLE =
      Map.of(
          "shoots.core.gardener.cloud",
          List.of("spec.seedName", "status.seedName"),
          "backupbuckets.core.gardener.cloud",
          List.of("spec.seedName"),
          "controllerinstallations.core.gardener.cloud",
          List.of("spec.seedRef.name"));

  private Crds() {}

  /** Installs a stand-in unless the kind has a CRD. */
  public static void install(ApiClient api, Class<? extends HasMetadata> type) {
    install(api, ResourceKind.untyped(type), ExtensionResource.class.isAssignableFrom(type));
  }

  public static void install(ApiClient api, ResourceKind<?> kind, boolean extension) {
    // The first question is much cheaper for the server, which need not read the CRD for it.
    if (!isServed(api, kind.path(""))
        && !api.exists(CRDS, ObjectKey.clusterScoped(kind.resourceName()))) {
      ObjectNode crd =
          OpenCrds.of(kind, extension, SELECTABLE.getOrDefault(kind.resourceName(), List.of()));
      if (kind.group().endsWith(".k8s.io")) {
        crd.withObject("/metadata/annotations")
            .put("api-approved.kubernetes.io", "unapproved, a stand-in");
      }
      api.create(CRDS, "", crd);
      awaitServed(api, kind.resourceName(), kind.path(""));
    }
  }

  public static void installFrom(KubernetesClient client, Path directory) {
    ApiClient api = ApiClient.of(client);
    try (Stream<Path> files = Files.list(directory)) {
      List<JsonNode> installed = new ArrayList<>();
      for (Path file : files.filter(path -> path.toString().endsWith(".yaml")).toList()) {
        installed.add(api.create(CRDS, "", Yaml.object(Files.readString(file))).json());
      }
      for (JsonNode crd : installed) {
        awaitServed(
            api,
            crd.at("/metadata/name").asText(),
            "/apis/%s/%s/%s"
                .formatted(
                    crd.at("/spec/group").asText(),
                    crd.at("/spec/versions/0/name").asText(),
                    crd.at("/spec/names/plural").asText()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException("the CRDs in " + directory + " could not be read", e);
    }
  }

  private static ResourceKind<AnyObject> monitoring(String version, String kind, String plural) {
    return ResourceKind.untyped("monitoring.coreos.com", version, kind, plural, true);
  }

  private static void awaitServed(ApiClient api, String name, String path) {
    checkState(
        Polling.until(Duration.ofSeconds(30), () -> isServed(api, path)),
        "the CRD %s was not established",
        name);
  }

  /** Lists no object, from the server's cache. */
  private static boolean isServed(ApiClient api, String path) {
    try {
      api.send(
          "GET", path + "?resourceVersion=0&labelSelector=none,!none", "application/json", null);
      return true;
    } catch (KubernetesClientException notYet) {
      return false;
    }
  }
}
