package dev.trowel.interop.landscape;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.testkit.internal.Yaml;
import java.util.Map;

/** A seed's name and addresses. Each seed has its own, since all share one loopback interface. */
public record SeedNetwork(String name, int number) {
  public static final SeedNetwork NORTH = new SeedNetwork("north", 1);
  public static final SeedNetwork SOUTH = new SeedNetwork("south", 2);

  public String loadBalancer() {
    return "10.%d3.0.1".formatted(number);
  }

  String nameServer() {
    return "10.%d3.0.53".formatted(number);
  }

  String pod(int index) {
    return "10.%d1.%d.%d".formatted(number, index / 250, index % 250 + 1);
  }

  String services() {
    return "10.%d2.0.0/16".formatted(number);
  }

  /** The Seed object. */
  public ObjectNode seed() {
    return Yaml.object(
        Workspace.template(
            "seed.yaml",
            Map.of(
                "name", name,
                "pods", "10.%d1.0.0/16".formatted(number),
                "services", services(),
                "nodes", "10.%d3.0.0/16".formatted(number))));
  }
}
