package dev.trowel.examples.aws;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.FieldError;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Shoot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Refuses in the garden what the controllers would refuse later. Pure. */
final class ShootValidation {
  private static final String PROVIDER = "spec.provider.";
  private static final String INFRASTRUCTURE = "infrastructureConfig";

  private ShootValidation() {}

  static List<FieldError> findings(Shoot shoot, @Nullable Shoot old) {
    if (!shoot.providerType().orElse("").equals(AwsProvider.TYPE) || shoot.workers().isEmpty()) {
      return List.of(); // The label also selects shoots that only have their DNS or seed in AWS.
    }
    JsonNode provider = shoot.json().at("/spec/provider");
    List<FieldError> findings = new ArrayList<>(annotationFindings(shoot));
    findings.addAll(
        checked(
            PROVIDER + INFRASTRUCTURE,
            provider.path(INFRASTRUCTURE),
            InfrastructureConfig.class,
            (path, config) ->
                Stream.of(
                        infrastructureFindings(path, config, Optional.of(shoot)),
                        zoneFindings(shoot, config))
                    .flatMap(List::stream)
                    .toList()));
    findings.addAll(
        checked(
            PROVIDER + "controlPlaneConfig",
            provider.path("controlPlaneConfig"),
            ControlPlaneConfig.class,
            (path, config) -> config.findings(path)));
    for (JsonNode worker : provider.path("workers")) {
      String pool = PROVIDER + "workers[" + worker.path("name").asText() + "]";
      List<String> volumes =
          worker
              .path("dataVolumes")
              .valueStream()
              .map(volume -> volume.path("name").asText())
              .toList();
      findings.addAll(
          checked(
              pool + ".providerConfig",
              worker.path("providerConfig"),
              WorkerConfig.class,
              (path, config) -> config.findings(pool, worker.hasNonNull("volume"), volumes)));
    }
    if (old != null) {
      findings.addAll(changeFindings(networks(old), networks(shoot)));
    }
    return findings;
  }

  static List<FieldError> infrastructureFindings(
      String path, InfrastructureConfig config, Optional<Shoot> shoot) {
    Optional<Shoot.Networking> networking = shoot.flatMap(Shoot::networking);
    return networking.filter(it -> it.ipFamilies().contains("IPv6")).isPresent()
        ? List.of(
            FieldError.unsupported(
                "the Shoot's spec.networking.ipFamilies", "IPv6", List.of("IPv4")))
        : config.findings(path, networking);
  }

  /** provider-aws also takes settings from annotations. */
  static List<FieldError> annotationFindings(Shoot shoot) {
    return shoot.annotations().keySet().stream()
        .filter(key -> key.startsWith(AwsProvider.GROUP + "/"))
        .sorted()
        .map(
            key ->
                InfrastructureConfig.unsupported("the Shoot's metadata.annotations[" + key + "]"))
        .toList();
  }

  private static List<FieldError> zoneFindings(Shoot shoot, InfrastructureConfig config) {
    List<String> known =
        config.networks().zones().stream().map(InfrastructureConfig.Zone::name).toList();
    List<FieldError> findings = new ArrayList<>();
    for (Shoot.WorkerPool pool : shoot.workers()) {
      String field = PROVIDER + "workers[" + pool.name() + "].zones";
      if (pool.zones().isEmpty()) {
        findings.add(FieldError.required(field, "name at least one zone"));
      }
      pool.zones().stream()
          .filter(zone -> !known.contains(zone))
          .forEach(zone -> findings.add(FieldError.unsupported(field, zone, known)));
    }
    return findings;
  }

  /** Compares JSON, since the old config may have fields that the new one has just given up. */
  private static List<FieldError> changeFindings(JsonNode before, JsonNode after) {
    String path = PROVIDER + INFRASTRUCTURE + ".networks.";
    List<FieldError> findings = new ArrayList<>();
    if (before.has("vpc") && !same(before.path("vpc"), after.path("vpc"), "id", "cidr")) {
      findings.add(FieldError.forbidden(path + "vpc", "cannot be changed"));
    }
    for (JsonNode zone : before.path("zones")) {
      if (after
          .path("zones")
          .valueStream()
          .noneMatch(kept -> same(zone, kept, "name", "workers", "public", "internal"))) {
        findings.add(FieldError.forbidden(path + "zones", "zones can only be added; keep " + zone));
      }
    }
    return findings;
  }

  private static boolean same(JsonNode one, JsonNode other, String... fields) {
    return Stream.of(fields)
        .allMatch(field -> one.path(field).asText("").equals(other.path(field).asText("")));
  }

  private static JsonNode networks(Shoot shoot) {
    return shoot.json().at("/spec/provider/" + INFRASTRUCTURE + "/networks");
  }

  private static <C> List<FieldError> checked(
      String path, JsonNode json, Class<C> type, BiFunction<String, C, List<FieldError>> check) {
    try {
      return check.apply(
          path,
          Json.readStrictly(json.isMissingNode() || json.isNull() ? Json.object() : json, type));
    } catch (ExtensionException e) {
      return List.of(FieldError.forbidden(path, String.valueOf(e.getMessage())));
    }
  }
}
