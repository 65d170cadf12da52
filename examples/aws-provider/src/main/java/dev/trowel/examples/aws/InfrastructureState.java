package dev.trowel.examples.aws;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.Context;
import dev.trowel.core.error.ExtensionException;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * The ids of a shoot's resources, under provider-aws's keys. That provider deletes only what is
 * listed here, and takes the numbers of the zones from here. Thread-safe.
 */
@Group(AwsProvider.GROUP)
@Version(AwsProvider.VERSION)
record InfrastructureState(Map<String, String> data) {
  static final String VPC = "VPC";
  static final String NODES_GROUP = "NodesSecurityGroup";
  static final String ROLE_ARN = "IAMRoleARN";
  static final String PROFILE = "IAMInstanceProfileName";
  static final String KEY_PAIR = "KeyPair";
  static final String EGRESS = "EgressCIDRs";

  /**
   * Keeps provider-aws's entries, except the associations, which it looks up if they are absent.
   */
  static InfrastructureState of(Context context) {
    Map<String, String> data = new ConcurrentSkipListMap<>();
    context
        .state(JsonNode.class)
        .ifPresent(it -> it.path("data").forEachEntry((key, id) -> data.put(key, id.asText())));
    data.keySet().removeIf(key -> key.endsWith("RouteTableAssoc"));
    data.values().removeIf(id -> id.isEmpty() || id.equals("<deleted>"));
    return new InfrastructureState(data);
  }

  static String inZone(String zone, String key) {
    return "Zones/" + zone + "/" + key;
  }

  void put(String key, String id) {
    data.put(key, id);
  }

  String require(String key) {
    String id = data.get(key);
    if (id == null) {
      throw new ExtensionException("status.state.data has no " + key);
    }
    return id;
  }

  /** The ids whose keys match a regular expression. */
  List<String> all(String keys) {
    return data.keySet().stream().filter(key -> key.matches(keys)).map(this::require).toList();
  }
}
