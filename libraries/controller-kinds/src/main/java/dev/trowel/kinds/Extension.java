package dev.trowel.kinds;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.model.ExtensionResource;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/**
 * The request for any further service for a shoot or a seed. Its settings are its provider config.
 */
@Group(ExtensionResource.GROUP)
@Version(ExtensionResource.VERSION)
public final class Extension extends ExtensionResource<NoFields, NoFields> implements Namespaced {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  Extension(RawJson json) {
    super(json, NoFields.class, NoFields.class);
  }
}
