package dev.trowel.actuators.worker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.client.Source;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;

/** The kinds and names of machine-controller-manager, and how its objects relate. */
final class Mcm {
  static final String NAME = "machine-controller-manager";
  static final String FINALIZER = "machine.sapcloud.io/machine-controller-manager";
  static final String DRIVER_FINALIZER = "machine.sapcloud.io/machine-controller";
  static final String POOL_LABEL = "worker.gardener.cloud/pool";
  static final String PURPOSE_LABEL = "gardener.cloud/purpose";
  static final String PURPOSE = "machineclass";

  static final Source<AnyObject> CLASSES = all("MachineClass", "machineclasses");
  static final Source<AnyObject> DEPLOYMENTS = all("MachineDeployment", "machinedeployments");
  static final Source<AnyObject> SETS = all("MachineSet", "machinesets");
  static final Source<AnyObject> MACHINES = all("Machine", "machines");
  static final Source<AnyObject> SECRETS =
      Source.all(Secret.class).labelled(PURPOSE_LABEL + "=" + PURPOSE).untyped();

  private Mcm() {}

  /** The class in the template of a deployment or set. */
  static String classOf(ApiObject object) {
    return object.field(String.class, "spec", "template", "spec", "class", "name").orElse("");
  }

  /** A number in the status, where an absent one is 0. */
  static int count(ApiObject object, String field) {
    return object.field(Integer.class, "status", field).orElse(0);
  }

  static List<AnyObject> setsOf(ApiObject deployment, List<AnyObject> sets) {
    return sets.stream()
        .filter(set -> belongsTo(set, "MachineDeployment", deployment.name()))
        .toList();
  }

  /** Restored objects have no owner until they are adopted. */
  static boolean belongsTo(ApiObject object, String kind, String name) {
    JsonNode owners =
        object.field(JsonNode.class, "metadata", "ownerReferences").orElseGet(Json::object);
    return owners.isEmpty()
        ? name.equals(object.labels().get("name"))
        : owners
            .valueStream()
            .anyMatch(
                owner ->
                    owner.path("kind").asText().equals(kind)
                        && owner.path("name").asText().equals(name));
  }

  private static Source<AnyObject> all(String kind, String plural) {
    return Source.all(ResourceKind.untyped("machine.sapcloud.io", "v1alpha1", kind, plural, true));
  }
}
