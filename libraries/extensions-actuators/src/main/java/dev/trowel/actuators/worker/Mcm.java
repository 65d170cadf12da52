package dev.trowel.actuators.worker;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.trowel.core.client.Source;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Optional;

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

  /** The class of a Machine, or that in the template of a deployment or set. */
  static String classOf(ApiObject object) {
    return object
        .field(String.class, "spec", "template", "spec", "class", "name")
        .or(() -> object.field(String.class, "spec", "class", "name"))
        .orElse("");
  }

  /** The deployment whose selector matches a set or a Machine. */
  static String deploymentOf(ApiObject object) {
    return object.labels().getOrDefault("name", "");
  }

  /** What a deployment or set wants, where an absent number is 0. */
  static int replicas(ApiObject object) {
    return object.field(Integer.class, "spec", "replicas").orElse(0);
  }

  static boolean updatesInPlace(ApiObject deployment) {
    return deployment
        .field(String.class, "spec", "strategy", "type")
        .orElse("")
        .equals("InPlaceUpdate");
  }

  /** Only a Machine whose creation the cloud has refused is known to have none. */
  static boolean mayHaveVm(ApiObject machine) {
    return !machine.field(String.class, "spec", "providerID").orElse("").isEmpty()
        || !machine
            .field(String.class, "status", "lastOperation", "state")
            .orElse("")
            .equals("Failed");
  }

  /** The Secret that a field refers to. It decodes no other field, since that may be malformed. */
  static Optional<ObjectKey> secretAt(ApiObject object, String... path) {
    JsonNode reference = object.field(JsonNode.class, path).orElseGet(Json::object);
    String name = reference.path("name").asText("");
    String namespace = reference.path("namespace").asText("");
    return name.isEmpty()
        ? Optional.empty()
        : Optional.of(new ObjectKey(namespace.isEmpty() ? object.namespace() : namespace, name));
  }

  /** A number in the status, where an absent one is 0. */
  static int count(ApiObject object, String field) {
    return object.field(Integer.class, "status", field).orElse(0);
  }

  /** Sets or Machines, by the names of their owners of a kind. */
  static ListMultimap<String, AnyObject> byOwner(String kind, List<AnyObject> objects) {
    ListMultimap<String, AnyObject> owned = ArrayListMultimap.create();
    for (AnyObject object : objects) {
      JsonNode owners =
          object.field(JsonNode.class, "metadata", "ownerReferences").orElseGet(Json::object);
      if (owners.isEmpty()) {
        owned.put(deploymentOf(object), object); // A restored one has no owner until it is adopted.
      }
      owners
          .valueStream()
          .filter(owner -> owner.path("kind").asText().equals(kind))
          .forEach(owner -> owned.put(owner.path("name").asText(), object));
    }
    return owned;
  }

  private static Source<AnyObject> all(String kind, String plural) {
    return Source.all(ResourceKind.untyped("machine.sapcloud.io", "v1alpha1", kind, plural, true));
  }
}
