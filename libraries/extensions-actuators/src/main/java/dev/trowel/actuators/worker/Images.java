package dev.trowel.actuators.worker;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.trowel.actuators.worker.pool.ImageFlavors;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.Shoot;
import dev.trowel.kinds.Worker;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a pool's image. Pure.
 *
 * @param stored the images in the Worker's status
 */
record Images(Optional<CloudProfile> profile, JsonNode stored, String region) {
  private static final String ARCHITECTURE = "architecture";
  private static final String CAPABILITIES = "capabilities";
  private static final String FLAVORS = "capabilityFlavors";
  private static final String REGIONS = "regions";

  /** The fields by which an image is found, as opposed to those that identify it in the cloud. */
  private static final Set<String> SELECTORS =
      Set.of("name", "version", ARCHITECTURE, CAPABILITIES, REGIONS);

  private record Offer(@Nullable String architecture, Map<String, List<String>> capabilities) {}

  static String architectureOf(Worker.Pool pool) {
    return requireNonNullElse(pool.architecture(), "amd64");
  }

  /** What the profile has for a pool's image in the region. */
  List<JsonNode> offers(Worker.Pool pool, Class<?> type) {
    Shoot.Image wanted = imageOf(pool);
    return profile
        .flatMap(it -> it.field(JsonNode.class, "spec", "providerConfig", "machineImages"))
        .stream()
        .flatMap(JsonNode::valueStream)
        .filter(image -> image.path("name").asText().equals(wanted.name()))
        .flatMap(image -> image.path("versions").valueStream())
        .filter(version -> version.path("version").asText().equals(wanted.version()))
        .flatMap(Images::flavorsOf)
        .flatMap(flavor -> inRegion(flavor, pool, type))
        .toList();
  }

  private static Stream<JsonNode> flavorsOf(JsonNode version) {
    return version.path(FLAVORS).isEmpty() ? Stream.of(version) : unfold(version, FLAVORS);
  }

  /** The region's entries, or else the flavour itself if it names an image for all regions. */
  private Stream<JsonNode> inRegion(JsonNode flavor, Worker.Pool pool, Class<?> type) {
    if (!flavor.hasNonNull(REGIONS)) {
      return Stream.of(flavor);
    }
    List<JsonNode> regional =
        unfold(flavor, REGIONS)
            .filter(entry -> entry.path("name").asText().equals(region) && runsOn(entry, pool))
            .toList();
    return regional.isEmpty() && namesAnImage(flavor, type) ? Stream.of(flavor) : regional.stream();
  }

  private static boolean namesAnImage(JsonNode entry, Class<?> type) {
    try {
      return Json.tree(Json.convert(entry, type))
          .propertyStream()
          .map(Map.Entry::getKey)
          .filter(field -> !SELECTORS.contains(field))
          .anyMatch(
              field -> entry.hasNonNull(field) && !entry.get(field).equals(TextNode.valueOf("")));
    } catch (ExtensionException incomplete) {
      return false; // The type demands a field that only the regions have.
    }
  }

  /** The entry for the status: the fields of the type, and those that it is found by again. */
  JsonNode find(Worker.Pool pool, List<JsonNode> offers, Class<?> type) {
    Shoot.Image wanted = imageOf(pool);
    List<CloudProfile.Capability> defined =
        profile.map(CloudProfile::machineCapabilities).orElse(List.of());
    List<JsonNode> earlier =
        stored
            .valueStream()
            .filter(image -> image.path("name").asText().equals(wanted.name()))
            .filter(image -> image.path("version").asText().equals(wanted.version()))
            .toList();
    JsonNode chosen =
        chooseOrKeep(pool, offers, earlier, defined)
            .orElseThrow(
                () ->
                    new ExtensionException(
                        "machineImage: could not find machine image for %s/%s neither in cloud profile nor in worker status (region %s, architecture %s)"
                            .formatted(
                                wanted.name(), wanted.version(), region, architectureOf(pool))));
    ObjectNode entry = MergePatch.apply(Json.object(), Json.tree(Json.convert(chosen, type)));
    entry.put("name", wanted.name()).put("version", wanted.version());
    return defined.isEmpty()
        ? entry.put(ARCHITECTURE, architectureOf(pool))
        : entry.set(CAPABILITIES, Json.tree(capabilitiesOf(chosen)));
  }

  /** A profile can also drop just the flavour that a pool runs on. */
  private Optional<JsonNode> chooseOrKeep(
      Worker.Pool pool,
      List<JsonNode> offers,
      List<JsonNode> earlier,
      List<CloudProfile.Capability> defined) {
    Optional<JsonNode> offered;
    try {
      offered = choose(pool, offers, defined);
    } catch (ExtensionException e) {
      return Optional.of(choose(pool, earlier, defined).orElseThrow(() -> e));
    }
    return offered.or(() -> choose(pool, earlier, defined));
  }

  private Optional<JsonNode> choose(
      Worker.Pool pool, List<JsonNode> offers, List<CloudProfile.Capability> defined) {
    List<JsonNode> fitting = offers.stream().filter(offer -> runsOn(offer, pool)).toList();
    if (defined.isEmpty() || fitting.isEmpty()) {
      return fitting.stream().findFirst();
    }
    return Optional.of(
        ImageFlavors.select(profile.orElseThrow(), pool, fitting, Images::capabilitiesOf));
  }

  static boolean runsOn(JsonNode offer, Worker.Pool pool) {
    return capabilitiesOf(offer)
        .getOrDefault(ARCHITECTURE, List.of(architectureOf(pool)))
        .contains(architectureOf(pool));
  }

  /**
   * An entry from before capabilities has just its architecture, which is amd64 unless it says
   * otherwise.
   */
  private static Map<String, List<String>> capabilitiesOf(JsonNode entry) {
    Offer offer = Json.convert(entry, Offer.class);
    return entry.has(CAPABILITIES)
        ? new TreeMap<>(offer.capabilities())
        : Map.of(ARCHITECTURE, List.of(requireNonNullElse(offer.architecture(), "amd64")));
  }

  /** The entries of a list, each with the fields of its parent. */
  private static Stream<JsonNode> unfold(JsonNode parent, String list) {
    return parent
        .path(list)
        .valueStream()
        .map(entry -> MergePatch.apply(parent, entry).without(list));
  }

  private static Shoot.Image imageOf(Worker.Pool pool) {
    return Optional.ofNullable(pool.machineImage())
        .orElseThrow(() -> new ExtensionException("machineImage: Required value"));
  }
}
