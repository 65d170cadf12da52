package dev.trowel.actuators.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.Context;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.core.version.Versions;
import dev.trowel.kinds.Worker;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The machines that the gardenlet has saved for a control plane migration, by deployment. */
record MachineState(Map<String, Saved> machineDeployments) {
  private static final int LARGEST_MIB = 64;
  private static final MachineState NONE = new MachineState(Map.of());
  private static final ResourceKind<AnyObject> SHOOT_STATE =
      ResourceKind.untyped(Shoot.GROUP, Shoot.VERSION, "ShootState", "shootstates", true);

  record Saved(int replicas, List<ObjectNode> machineSets, List<ObjectNode> machines) {
    /** The count to restore. Where none was saved, the machines must not go for that reason. */
    int count() {
      return replicas > 0 ? replicas : machines.size();
    }
  }

  private record Packed(@Nullable String state) {}

  /**
   * Finds the state. It never guesses that there is none: the manager would delete all VMs as
   * orphans.
   */
  static MachineState load(Worker worker, Context context) {
    Optional<JsonNode> own = worker.field(JsonNode.class, "status", "state");
    if (own.isPresent()) {
      return decode(own.get(), "status.state");
    }
    Optional<ApiClient> garden = context.garden();
    if (garden.isPresent()) {
      return fromGarden(garden.get(), context.cluster());
    }
    if (context
        .gardenerVersion()
        .filter(version -> Versions.compare(version, ">=", "1.134"))
        .isPresent()) {
      return NONE;
    }
    throw new ExtensionException(
        "status.state is absent, which means that there are no machines only since Gardener v1.134;"
            + " start the extension with --gardener-version, or for an older gardenlet with a"
            + " garden kubeconfig in GARDEN_KUBECONFIG, so that it can read the ShootState");
  }

  /**
   * Pure.
   *
   * @param field where it was found
   */
  static MachineState decode(JsonNode stored, String field) {
    try {
      String packed =
          stored.isNull() || stored.isMissingNode()
              ? null
              : Json.convert(stored, Packed.class).state();
      if (packed == null || packed.isEmpty()) {
        if (stored.size() > (stored.has("state") ? 1 : 0)) {
          throw new ExtensionException(
              "it has other fields than \"state\", and so is not the gardenlet's");
        }
        return NONE;
      }
      String text = unpack(packed);
      if (text.strip().equals("null")) {
        return NONE;
      }
      JsonNode tree = Json.read(text, JsonNode.class);
      requireOnly(tree, Set.of("machineDeployments"));
      tree.path("machineDeployments").forEachEntry(MachineState::checkEntry);
      MachineState state = Json.read(text, MachineState.class);
      state.machineDeployments().forEach(MachineState::check);
      return state;
    } catch (IOException | IllegalArgumentException | ExtensionException e) {
      throw new ExtensionException(field + ": failed decoding machine state", e);
    }
  }

  /** What there is to restore of a deployment. */
  Optional<Saved> of(String deployment) {
    return Optional.ofNullable(machineDeployments.get(deployment))
        .filter(saved -> !saved.machineSets().isEmpty());
  }

  /**
   * Refuses a plan that has no place for a saved machine. The manager would take its VM for an
   * orphan, and delete it.
   *
   * @param present the deployments that an earlier attempt has restored
   */
  void requirePlaces(Planner.Plan plan, Set<String> present) {
    Set<String> wanted = plan.classes().keySet();
    List<Zones.Existing> occupied = new ArrayList<>();
    machineDeployments.forEach(
        (name, saved) -> {
          if (saved.machines().isEmpty() || present.contains(name)) {
            return;
          }
          if (!wanted.contains(name)) {
            throw new ExtensionException(
                ("spec.pools: no pool has the machine deployment %s, of which %d machine(s) were"
                        + " saved; add its pool or zone again, and remove it after the restore")
                    .formatted(name, saved.machines().size()));
          }
          if (saved.machineSets().isEmpty()) {
            throw new ExtensionException(
                "the saved state has machines of the deployment %s, but no machine set for them"
                    .formatted(name));
          }
          saved
              .machineSets()
              .forEach(
                  set ->
                      occupied.add(
                          new Zones.Existing(name, set.at("/spec/template"), Json.object())));
        });
    Zones.requireKept(plan.groups(), occupied, name -> true);
  }

  private static MachineState fromGarden(ApiClient garden, Cluster cluster) {
    ObjectKey key = cluster.requireShoot().key();
    return garden
        .get(SHOOT_STATE, key)
        .orElseThrow(
            () ->
                new ExtensionException(
                    "status.state is absent, and the garden has no ShootState %s to restore the machines from"
                        .formatted(key)))
        .field(JsonNode.class, "spec", "gardener")
        .stream()
        .flatMap(JsonNode::valueStream)
        .filter(
            entry ->
                entry.path("name").asText().equals("machine-state")
                    && entry.path("type").asText().equals("machine-state"))
        .findFirst()
        .map(
            entry ->
                decode(
                    entry.path("data"),
                    "ShootState " + key + ": spec.gardener[machine-state].data"))
        .orElse(NONE);
  }

  private static String unpack(String packed) throws IOException {
    try (InputStream in =
        new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(packed)))) {
      byte[] bytes = in.readNBytes(LARGEST_MIB << 20);
      if (in.read() >= 0) {
        throw new ExtensionException("it is larger than " + LARGEST_MIB + " MiB");
      }
      return new String(bytes, UTF_8);
    }
  }

  private static void checkEntry(String deployment, JsonNode entry) {
    if (entry.isNull()) {
      throw new ExtensionException("machineDeployments[%s] is null".formatted(deployment));
    }
    requireOnly(entry, Set.of("machineSets", "machines"));
  }

  /** A further object or list could hold machines, which would be lost. */
  private static void requireOnly(JsonNode object, Set<String> known) {
    object.forEachEntry(
        (field, value) -> {
          if (!value.isEmpty() && !known.contains(field)) {
            throw new ExtensionException("unknown field \"%s\"".formatted(field));
          }
        });
  }

  private static void check(String deployment, Saved saved) {
    if (saved.replicas() < 0
        || Stream.concat(saved.machineSets().stream(), saved.machines().stream())
            .anyMatch(object -> object == null || object.at("/metadata/name").asText().isEmpty())) {
      throw new ExtensionException(
          "machineDeployments[%s] has negative replicas, or a machine or set without a name"
              .formatted(deployment));
    }
  }
}
