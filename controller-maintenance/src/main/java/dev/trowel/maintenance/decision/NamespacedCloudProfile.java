package dev.trowel.maintenance.decision;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.AnyObject;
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
  NamespacedCloudProfile(AnyObject json) {
    super(json);
  }

  /** The name of the CloudProfile that it adds to. */
  public Optional<String> parent() {
    return field(String.class, "spec", "parent", "name");
  }

  /** Whether its status has the result of a merge with the parent. */
  public boolean isMerged() {
    return field(JsonNode.class, "status", "cloudProfileSpec", "kubernetes", "versions")
        .filter(versions -> !versions.isEmpty())
        .isPresent();
  }

  /**
   * A copy whose status has the versions, images and machine types that Gardener would merge from
   * this parent. It is for previews: other additions, such as volume types, are left out.
   *
   * @throws ExtensionException naming the profile and the field that is missing or malformed
   */
  public NamespacedCloudProfile mergedWith(CloudProfile parent) {
    // Each is decoded alone first, so that an error names the place where it can be corrected.
    Profile.of(parent);
    field(Profile.Spec.class, "spec");
    ObjectNode merged = parent.field(ObjectNode.class, "spec").orElseThrow();
    ProfileMerge.apply(merged, field(ObjectNode.class, "spec").orElseGet(Json::object));
    ObjectNode copy = json();
    copy.putObject("status").set("cloudProfileSpec", merged);
    return new NamespacedCloudProfile(AnyObject.of(copy));
  }
}
