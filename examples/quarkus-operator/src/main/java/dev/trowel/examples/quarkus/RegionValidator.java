package dev.trowel.examples.quarkus;

import dev.trowel.core.FieldError;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.webhook.Webhook;
import dev.trowel.webhook.Webhooks;
import java.util.List;
import java.util.Map;

/** Refuses a new Infrastructure in a region that the cloud does not have. */
final class RegionValidator {
  private static final List<String> REGIONS = List.of("north", "south");

  private RegionValidator() {}

  static Webhook webhook() {
    return Webhooks.validating(
            "regions",
            Infrastructure.class,
            (infrastructure, old) -> old == null ? errorsIn(infrastructure) : List.of())
        .withNamespaceLabels(Map.of("shoot.gardener.cloud/provider", "acme"));
  }

  private static List<FieldError> errorsIn(Infrastructure infrastructure) {
    String region = infrastructure.spec().region();
    return infrastructure.type().equals("acme") && !REGIONS.contains(region)
        ? List.of(FieldError.unsupported("spec.region", region, REGIONS))
        : List.of();
  }
}
