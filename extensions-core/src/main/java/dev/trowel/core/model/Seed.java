package dev.trowel.core.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.resource.ApiObject;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** A hosting cluster. Its fields are reached with {@link #field}. */
@Group(Shoot.GROUP)
@Version(Shoot.VERSION)
public final class Seed extends ApiObject {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  Seed(RawJson json) {
    super(json);
  }
}
