package dev.trowel.seed.manifests;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.shared.crd.OpenCrds;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.Seed;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.Pluralize;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The objects that any seed needs in order to run extensions. Pure. */
final class Basics {
  static final String GARDEN = "garden";

  private Basics() {}

  static List<ObjectNode> namespaces(Seed seed) {
    ObjectNode garden = object("v1", "Namespace", GARDEN);
    garden
        .withObject("/metadata/labels")
        .put("role", GARDEN)
        .put("gardener.cloud/role", GARDEN)
        .put("pod-security.kubernetes.io/enforce", "privileged")
        .put("high-availability-config.resources.gardener.cloud/consider", "true");
    garden
        .withObject("/metadata/annotations")
        .put(
            "high-availability-config.resources.gardener.cloud/zones",
            String.join(
                ",",
                seed.field(String[].class, "spec", "provider", "zones").orElse(new String[0])));
    ObjectNode system = object("v1", "Namespace", "kube-system");
    system.withObject("/metadata/labels").put("role", "kube-system");
    return List.of(garden, system);
  }

  static List<ObjectNode> identity(String identity) {
    ObjectNode map = object("v1", "ConfigMap", "cluster-identity").put("immutable", true);
    map.withObjectProperty("metadata").put("namespace", "kube-system");
    map.putObject("data").put("cluster-identity", identity).put("origin", "seed");
    return List.of(map);
  }

  static List<ObjectNode> priorityClasses() {
    return Stream.concat(
            IntStream.rangeClosed(1, 9)
                .map(n -> n * 100)
                .mapToObj(n -> priorityClass("gardener-system-" + n, 999_998_000 + n)),
            Stream.of(priorityClass("gardener-reserve-excess-capacity", -5)))
        .toList();
  }

  /** For the Cluster and the twelve extension kinds. */
  static List<ObjectNode> extensionCrds() {
    return Stream.concat(
            Stream.of(OpenCrds.of(ResourceKind.of(Cluster.class), false, List.of())),
            Stream.of(
                    "BackupBucket",
                    "BackupEntry",
                    "Bastion",
                    "ContainerRuntime",
                    "ControlPlane",
                    "DNSRecord",
                    "Extension",
                    "Infrastructure",
                    "Network",
                    "OperatingSystemConfig",
                    "SelfHostedShootExposure",
                    "Worker")
                .map(
                    kind ->
                        ResourceKind.untyped(
                            ExtensionResource.GROUP,
                            ExtensionResource.VERSION,
                            kind,
                            Pluralize.toPlural(kind.toLowerCase(Locale.ROOT)),
                            !kind.startsWith("Backup")))
                .map(kind -> OpenCrds.of(kind, true, List.of())))
        .toList();
  }

  static ObjectNode protectedFromDeletion(ObjectNode crd) {
    crd.withObject("/metadata/labels").put("gardener.cloud/deletion-protected", "true");
    return crd;
  }

  private static ObjectNode priorityClass(String name, int value) {
    return object("scheduling.k8s.io/v1", "PriorityClass", name).put("value", value);
  }

  private static ObjectNode object(String apiVersion, String kind, String name) {
    ObjectNode object = Json.object().put("apiVersion", apiVersion).put("kind", kind);
    object.putObject("metadata").put("name", name);
    return object;
  }
}
