package dev.trowel.components.checksum;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.components.internal.WorkloadJson;
import dev.trowel.core.internal.shared.json.Mappers;
import dev.trowel.core.json.Json;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Adds the annotations that protect {@linkplain Unique unique} Secrets and ConfigMaps from
 * Gardener's garbage collector. The annotations go on the object that uses the Secret or ConfigMap:
 * a Pod, Deployment, StatefulSet, DaemonSet, Job, CronJob, Prometheus or ManagedResource.
 */
public final class References {

  private References() {}

  /**
   * Returns a copy of a workload that lists the Secrets and ConfigMaps of its pod, on itself and on
   * each template. A reference that the author wrote stays, if it has the key that Gardener gives
   * to its name. An object that was read from a server loses its earlier references.
   *
   * @throws IllegalArgumentException if its kind cannot refer to any
   */
  @SuppressWarnings("unchecked") // The copy has the class of the original.
  public static <T extends HasMetadata> T annotated(T workload) {
    ObjectNode json = Json.read(Mappers.fabric8().asJson(workload), ObjectNode.class);
    json.put("apiVersion", workload.getApiVersion()).put("kind", workload.getKind());
    checkArgument(
        !WorkloadJson.levels(json).isEmpty(),
        "%s %s has no pod, so it cannot keep a Secret or ConfigMap",
        workload.getKind(),
        json.at("/metadata/name").asText());
    annotate(json);
    return (T) Mappers.fabric8().convertValue(json, workload.getClass());
  }

  /**
   * Adds the annotations of {@link #annotated} to the JSON of an object, in place. An object of any
   * other kind stays as it is.
   */
  public static void annotate(ObjectNode object) {
    boolean stored = object.path("metadata").hasNonNull("resourceVersion");
    for (ObjectNode level : WorkloadJson.levels(object)) {
      if (level.at("/metadata/annotations") instanceof ObjectNode annotations) {
        annotations
            .properties()
            .removeIf(
                each ->
                    each.getKey().startsWith(WorkloadJson.REFERENCE)
                        && (stored || !fitsItsKey(each)));
      }
    }
    WorkloadJson.addReferences(object, name -> true);
  }

  private static boolean fitsItsKey(Map.Entry<String, JsonNode> reference) {
    return Stream.of("secret", "configmap")
        .map(kind -> WorkloadJson.referenceKey(kind, reference.getValue().asText()))
        .anyMatch(reference.getKey()::equals);
  }
}
