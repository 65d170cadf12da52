package dev.trowel.examples.aws;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Shoot;
import dev.trowel.webhook.Draft;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The defaults that provider-aws gives a Shoot in the garden. Pure. */
final class ShootDefaults {
  private static final String OVERLAY = "/spec/networking/providerConfig/overlay";
  private static final String INFRASTRUCTURE = "/spec/provider/infrastructureConfig";
  private static final String MTU = INFRASTRUCTURE + "/enableMTUCustomizer";
  private static final String CONTROL_PLANE = "/spec/provider/controlPlaneConfig";
  private static final String DNS = "/spec/systemComponents/nodeLocalDNS";

  private ShootDefaults() {}

  static void apply(Draft<Shoot> draft, @Nullable Shoot old) {
    JsonNode now = draft.json();
    JsonNode before = old == null ? Json.object() : old.json();
    // Gardener refuses a change of the spec during a migration or a deletion, so none is added.
    if (!ShootValidation.applies(draft.object())
        || Stream.of(OVERLAY, INFRASTRUCTURE, CONTROL_PLANE, DNS)
            .allMatch(part -> now.at(part).equals(before.at(part)))) {
      return;
    }
    // An absent field means "on", so a manifest that lacks one must not take the default away.
    fill(draft, OVERLAY, old == null ? Json.object().put("enabled", false) : before.at(OVERLAY));
    if (now.at(INFRASTRUCTURE).isObject()) {
      fill(draft, MTU, old == null ? Json.tree(false) : before.at(MTU));
    }
    fill(draft, CONTROL_PLANE + "/apiVersion", Json.tree(AwsProvider.API_VERSION));
    fill(draft, CONTROL_PLANE + "/kind", Json.tree("ControlPlaneConfig"));
    draft.set(
        !now.at(OVERLAY + "/enabled").asBoolean(true),
        steps(CONTROL_PLANE + "/cloudControllerManager/useCustomRouteController"));
    if (now.at(DNS + "/enabled").asBoolean()) {
      fill(draft, DNS + "/forceTCPToUpstreamDNS", Json.tree(false));
    }
  }

  private static void fill(Draft<Shoot> draft, String pointer, JsonNode value) {
    JsonNode present = draft.json().at(pointer);
    if ((present.isMissingNode() || present.isNull()) && !value.isMissingNode()) {
      draft.set(value, steps(pointer));
    }
  }

  private static String[] steps(String pointer) {
    return pointer.substring(1).split("/");
  }
}
