package dev.trowel.examples.aws;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.Context;
import dev.trowel.core.FieldError;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.model.Shoot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The features of provider-aws that this provider lacks. No shoot can ask for one, but a shoot that
 * already has one must still hibernate, get its maintenance, migrate and be deleted.
 */
final class Unsupported {
  private static final Pattern FIELDS =
      Pattern.compile(
          ".*\\.((dualStack|elasticFileSystem|loadBalancerController)\\.enabled"
              + "|enableDedicatedTenancyForVPC|ipv6IpamPool|nodesSecurityGroupID|\\w+SubnetID"
              + "|cpuOptions|capacityReservation|networkInterfaces|placement|instanceMarketOptions)");
  private static final Set<String> ASKING_FOR_NOTHING = Set.of("null", "false", "{}", "[]");

  private Unsupported() {}

  /** The values of the unsupported fields in a config that stands at a path, by their paths. */
  static Map<String, JsonNode> in(String path, JsonNode config) {
    Map<String, JsonNode> found = new TreeMap<>();
    if (FIELDS.matcher(path).matches() && !ASKING_FOR_NOTHING.contains(config.toString())) {
      found.put(path, config);
    }
    config.forEachEntry((name, value) -> found.putAll(in(path + "." + name, value)));
    for (int i = 0; config.isArray() && i < config.size(); i++) {
      found.putAll(in(path + "[" + i + "]", config.get(i)));
    }
    return found;
  }

  /** The same for an InfrastructureConfig, which also serves the Shoot's IP families. */
  static Map<String, JsonNode> inNetworks(
      String path, JsonNode config, Optional<Shoot.Networking> shoot) {
    Map<String, JsonNode> found = in(path, config);
    List<String> families = shoot.map(Shoot.Networking::ipFamilies).orElse(List.of());
    if (families.contains("IPv6")) {
      found.put("spec.networking.ipFamilies", Json.tree(families));
    }
    return found;
  }

  static FieldError refusal(String field) {
    return FieldError.forbidden(field, "this provider does not support it");
  }

  /** Refuses the fields until the object has been created, and only warns of them afterwards. */
  static List<FieldError> findings(
      ExtensionResource<?, ?> object, Context context, Map<String, JsonNode> fields) {
    boolean isNew =
        object
            .lastOperation()
            .map(last -> last.type().equals(OperationType.CREATE) && !last.succeeded())
            .orElse(true);
    if (isNew && context.cluster().shoot().filter(Shoot::isDeleting).isEmpty()) {
      return fields.keySet().stream().map(Unsupported::refusal).toList();
    }
    if (!fields.isEmpty()) {
      context.warning("UnsupportedFields", "this provider does not support " + fields.keySet());
    }
    return List.of();
  }
}
