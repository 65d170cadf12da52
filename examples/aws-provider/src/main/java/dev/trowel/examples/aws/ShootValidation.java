package dev.trowel.examples.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.FieldError;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Shoot;
import dev.trowel.kinds.Worker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Refuses in the garden what the controllers would refuse later. Pure. */
final class ShootValidation {
  private static final String INFRASTRUCTURE = "spec.provider.infrastructureConfig";
  private static final String CONTROL_PLANE = "spec.provider.controlPlaneConfig";

  private ShootValidation() {}

  /** The webhooks' label also selects shoots that only have their DNS or their seed in AWS. */
  static boolean applies(Shoot shoot) {
    return shoot.providerType().orElse("").equals(AwsProvider.TYPE) && !shoot.workers().isEmpty();
  }

  /** An update is refused only for what it changes, and not for what the Shoot already had. */
  static List<FieldError> findings(Shoot shoot, @Nullable Shoot old) {
    if (!applies(shoot)) {
      return List.of();
    }
    List<FieldError> findings = mistakes(shoot);
    Map<String, JsonNode> asked = unsupported(shoot);
    if (old != null && applies(old)) {
      findings.removeAll(mistakes(old));
      asked.entrySet().removeAll(unsupported(old).entrySet());
      findings.addAll(networkChanges(old, shoot));
      pools(old).forEach((path, was) -> findings.addAll(poolChanges(path, was, shoot)));
    }
    asked.keySet().forEach(field -> findings.add(Unsupported.refusal(field)));
    return findings;
  }

  private static Map<String, JsonNode> unsupported(Shoot shoot) {
    Map<String, JsonNode> fields = unsupportedNetworks(shoot);
    fields.putAll(Unsupported.in(CONTROL_PLANE, at(shoot, CONTROL_PLANE)));
    pools(shoot).forEach((path, pool) -> fields.putAll(WorkerConfig.unsupported(path, pool)));
    return fields;
  }

  private static Map<String, JsonNode> unsupportedNetworks(Shoot shoot) {
    return Unsupported.inNetworks(INFRASTRUCTURE, at(shoot, INFRASTRUCTURE), shoot.networking());
  }

  private static List<FieldError> mistakes(Shoot shoot) {
    List<FieldError> findings = new ArrayList<>(AwsControlPlane.annotationFindings(shoot));
    if (unsupportedNetworks(shoot).isEmpty()) {
      findings.addAll(
          checked(
              shoot,
              INFRASTRUCTURE,
              InfrastructureConfig.class,
              (config, path) -> config.findings(path, shoot.networking())));
      if (shoot.networking().map(Shoot.Networking::nodes).isEmpty()) {
        findings.add(FieldError.required("spec.networking.nodes", "give the range of the nodes"));
      }
    }
    findings.addAll(
        checked(shoot, CONTROL_PLANE, ControlPlaneConfig.class, ControlPlaneConfig::findings));
    List<String> zones = at(shoot, INFRASTRUCTURE + ".networks.zones").findValuesAsText("name");
    for (Map.Entry<String, Worker.Pool> pool : pools(shoot).entrySet()) {
      String field = pool.getKey() + ".zones";
      if (pool.getValue().zones().isEmpty()) {
        findings.add(FieldError.required(field, "name at least one zone"));
      }
      pool.getValue().zones().stream()
          .filter(zone -> !zones.contains(zone))
          .forEach(zone -> findings.add(FieldError.unsupported(field, zone, zones)));
      findings.addAll(WorkerConfig.findings(pool.getKey(), pool.getValue()));
    }
    return findings;
  }

  private static List<FieldError> networkChanges(Shoot old, Shoot shoot) {
    JsonNode before = at(old, INFRASTRUCTURE);
    JsonNode after = at(shoot, INFRASTRUCTURE);
    String path = INFRASTRUCTURE + ".networks.";
    List<FieldError> findings = new ArrayList<>();
    // Not even the field itself can go, since what provider-aws has made for it would stay.
    if (!unsupportedNetworks(old).isEmpty() && !before.equals(after)) {
      String reason = "cannot be changed, as it depends on " + unsupportedNetworks(old).keySet();
      findings.add(FieldError.forbidden(INFRASTRUCTURE, reason));
    }
    if (!same(before.at("/networks/vpc"), after.at("/networks/vpc"), "id", "cidr")) {
      findings.add(FieldError.forbidden(path + "vpc", "cannot be changed"));
    }
    for (JsonNode zone : before.at("/networks/zones")) {
      Stream<JsonNode> zones = after.at("/networks/zones").valueStream();
      if (zones.noneMatch(kept -> same(zone, kept, "name", "workers", "public", "internal"))) {
        findings.add(FieldError.forbidden(path + "zones", "zones can only be added; keep " + zone));
      }
    }
    return findings;
  }

  private static List<FieldError> poolChanges(String path, Worker.Pool before, Shoot shoot) {
    Worker.Pool after = pools(shoot).getOrDefault(path, before);
    List<FieldError> findings = new ArrayList<>();
    // A zone's machines are named after its position in the list.
    if (Collections.indexOfSubList(after.zones(), before.zones()) != 0) {
      findings.add(FieldError.forbidden(path + ".zones", "zones can only be added at the end"));
    }
    String reason = "cannot be changed in place, since running machines would never get it";
    if (after.updatesInPlace() && !after.dataVolumes().equals(before.dataVolumes())) {
      findings.add(FieldError.forbidden(path + ".dataVolumes", reason));
    }
    if (after.updatesInPlace() && !WorkerConfig.json(after).equals(WorkerConfig.json(before))) {
      findings.add(FieldError.forbidden(path + ".providerConfig", reason));
    }
    return findings;
  }

  private static boolean same(JsonNode one, JsonNode other, String... fields) {
    return Stream.of(fields)
        .allMatch(field -> one.path(field).asText("").equals(other.path(field).asText("")));
  }

  /** By their paths, with only the fields that have the same form in a Shoot and in a Worker. */
  private static Map<String, Worker.Pool> pools(Shoot shoot) {
    Map<String, Worker.Pool> pools = new LinkedHashMap<>();
    for (JsonNode worker : at(shoot, "spec.provider.workers")) {
      ObjectNode shared = Json.convert(worker, ObjectNode.class);
      shared.retain("name", "zones", "volume", "dataVolumes", "providerConfig", "updateStrategy");
      Worker.Pool pool = Json.convert(shared, Worker.Pool.class);
      pools.put("spec.provider.workers[" + pool.name() + "]", pool);
    }
    return pools;
  }

  private static JsonNode at(Shoot shoot, String path) {
    return shoot.field(JsonNode.class, path.split("\\.")).orElseGet(Json::object);
  }

  private static <C> List<FieldError> checked(
      Shoot shoot, String path, Class<C> type, BiFunction<C, String, List<FieldError>> check) {
    try {
      return check.apply(Json.readStrictly(at(shoot, path), type), path);
    } catch (ExtensionException e) {
      return List.of(FieldError.forbidden(path, String.valueOf(e.getMessage())));
    }
  }
}
