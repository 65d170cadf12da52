package dev.trowel.maintenance.decision;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ApiObject;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Optional;

/** A project's additions to a CloudProfile. Gardener keeps the merged result in its status. */
@Group(Shoot.GROUP)
@Version(Shoot.VERSION)
public final class NamespacedCloudProfile extends ApiObject implements Namespaced {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  NamespacedCloudProfile(RawJson json) {
    super(json);
  }

  /** The name of the CloudProfile that it adds to. */
  public Optional<String> parent() {
    return field(String.class, "spec", "parent", "name");
  }
}
