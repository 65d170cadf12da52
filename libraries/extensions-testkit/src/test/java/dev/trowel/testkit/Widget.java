package dev.trowel.testkit;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.Actuator;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.ExtensionControllerBuilder;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.internal.lifecycle.ExtensionKind;
import dev.trowel.core.model.ExtensionResource;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** An extension kind that Gardener does not have. */
@Group(ExtensionResource.GROUP)
@Version(ExtensionResource.VERSION)
final class Widget extends ExtensionResource<JsonNode, JsonNode> implements Namespaced {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  Widget(RawJson json) {
    super(json, JsonNode.class, JsonNode.class);
  }

  static Controller controller(Actuator<Widget> actuator) {
    return new ExtensionControllerBuilder<>(new ExtensionKind<>(Widget.class), "test", actuator)
        .build();
  }
}
