package dev.trowel.core.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/**
 * The CIDRs of a shoot, one for each IP family.
 *
 * @param nodes of its nodes
 * @param pods of its pods
 * @param services of its services
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record NetworkRanges(List<String> nodes, List<String> pods, List<String> services) {
  /** Copies the lists. */
  public NetworkRanges {
    nodes = List.copyOf(nodes);
    pods = List.copyOf(pods);
    services = List.copyOf(services);
  }
}
