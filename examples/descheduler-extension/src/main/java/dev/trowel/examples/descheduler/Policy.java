package dev.trowel.examples.descheduler;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.client.Source;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import io.fabric8.kubernetes.api.model.Node;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The providerConfig. It has no metrics providers, whose URLs would be called from the seed. */
record Policy(
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Profile> profiles,
    @Nullable Selector nodeSelector,
    @Nullable Limit maxNoOfPodsToEvictPerNode,
    @Nullable Limit maxNoOfPodsToEvictPerNamespace,
    @Nullable Limit maxNoOfPodsToEvictTotal) {
  record Selector(@JsonValue String text) {
    Selector {
      var unused = Source.all(Node.class).labelled(text); // Refuses a malformed selector.
    }
  }

  record Limit(@JsonValue int pods) {
    Limit {
      checkArgument(pods >= 0, "must not be negative");
    }
  }

  enum Plugin {
    DefaultEvictor,
    HighNodeUtilization,
    LowNodeUtilization,
    PodLifeTime,
    RemoveDuplicates,
    RemoveFailedPods,
    RemovePodsHavingTooManyRestarts,
    RemovePodsViolatingInterPodAntiAffinity,
    RemovePodsViolatingNodeAffinity,
    RemovePodsViolatingNodeTaints,
    RemovePodsViolatingTopologySpreadConstraint
  }

  record Config(Plugin name, Map<String, Object> args) {}

  record Chosen(List<Plugin> enabled) {}

  /** The descheduler would skip a profile that breaks these rules, and say so only in its log. */
  record Profile(String name, List<Config> pluginConfig, Map<String, Chosen> plugins) {
    Profile {
      for (String point : plugins.keySet()) {
        for (Plugin plugin : plugins.get(point).enabled()) {
          boolean balances = plugin.name().matches(".*(Utilization|Duplicates|SpreadConstraint)");
          String home = balances ? "balance" : "deschedule";
          checkArgument(plugin != Plugin.DefaultEvictor, "plugins: %s is always on", plugin);
          checkArgument(point.equals(home), "plugins.%s: %s belongs in %s", point, plugin, home);
          boolean configured = pluginConfig.stream().anyMatch(it -> it.name() == plugin);
          checkArgument(configured, "pluginConfig: needs an entry for %s", plugin);
        }
      }
    }
  }

  String laidOver(String defaults) {
    return MergePatch.apply(Json.read(defaults, JsonNode.class), Json.tree(this)).toPrettyString();
  }
}
