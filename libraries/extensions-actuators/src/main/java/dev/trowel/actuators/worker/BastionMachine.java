package dev.trowel.actuators.worker;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.version.Versions;
import dev.trowel.kinds.Worker;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The machine type and image for a Bastion. A Bastion has no pool that names them, so they are
 * chosen from the CloudProfile.
 *
 * @param machineType its name in the CloudProfile
 * @param image what the profile's {@code providerConfig} has for it, as {@link
 *     MachineContext#image(Worker.Pool, Class)} gives it
 * @param <I> the provider's description of an image
 */
public record BastionMachine<I>(String machineType, I image) {
  /**
   * Chooses what the profile's {@code spec.bastion} names. Where the profile names nothing, it
   * chooses the usable machine type with the fewest CPUs for which the region has an image, and the
   * newest version of the first such image that has not expired, and is supported or not
   * classified.
   *
   * @throws ExtensionException a configuration problem, if the profile has no such pair
   */
  public static <I> BastionMachine<I> of(CloudProfile profile, String region, Class<I> imageType) {
    JsonNode spec = profile.json().path("spec");
    JsonNode wanted = spec.path("bastion");
    Images images = new Images(Optional.of(profile), Json.object(), region);
    List<Map<String, String>> versions = versions(spec, wanted.path("machineImage"));
    for (JsonNode type : types(spec, wanted.path("machineType"))) {
      for (Map<String, String> version : versions) {
        Worker.Pool pool = pool(type, version);
        List<JsonNode> offers = images.offers(pool, imageType);
        if (offers.stream().anyMatch(offer -> Images.runsOn(offer, pool))) {
          return new BastionMachine<>(
              pool.machineType(), Json.convert(images.find(pool, offers, imageType), imageType));
        }
      }
    }
    throw new ExtensionException(
        "%s: spec.bastion: no usable machine type has a supported image in the region %s"
            .formatted(profile, region),
        ErrorCode.CONFIGURATION_PROBLEM);
  }

  private static List<JsonNode> types(JsonNode spec, JsonNode wanted) {
    return matching(spec.path("machineTypes"), "name", wanted)
        .filter(type -> wanted.has("name") || type.path("usable").asBoolean(true))
        .sorted(comparing(type -> new Quantity(type.path("cpu").asText("0")).getNumericalAmount()))
        .toList();
  }

  private static List<Map<String, String>> versions(JsonNode spec, JsonNode wanted) {
    return matching(spec.path("machineImages"), "name", wanted)
        .flatMap(
            image ->
                matching(image.path("versions"), "version", wanted)
                    .filter(BastionMachine::isSupported)
                    .map(version -> version.path("version").asText())
                    .sorted(BastionMachine::newestFirst)
                    .map(
                        version -> Map.of("name", image.path("name").asText(), "version", version)))
        .toList();
  }

  private static boolean isSupported(JsonNode version) {
    boolean expired =
        version.hasNonNull("expirationDate")
            && Json.convert(version.get("expirationDate"), Instant.class).isBefore(Instant.now());
    return !expired && version.path("classification").asText("supported").equals("supported");
  }

  private static int newestFirst(String one, String other) {
    return Boolean.compare(Versions.compare(one, "<", other), Versions.compare(other, "<", one));
  }

  /** The entries whose field is as wanted; all, if nothing is. */
  private static Stream<JsonNode> matching(JsonNode entries, String field, JsonNode wanted) {
    return entries
        .valueStream()
        .filter(entry -> !wanted.hasNonNull(field) || wanted.get(field).equals(entry.get(field)));
  }

  private static Worker.Pool pool(JsonNode type, Map<String, String> image) {
    String architecture =
        type.at("/capabilities/architecture/0").asText(type.path("architecture").asText("amd64"));
    ObjectNode pool = Json.object().put("name", "bastion").put("architecture", architecture);
    pool.set("machineType", type.path("name"));
    pool.set("machineImage", Json.tree(image));
    return Json.convert(pool, Worker.Pool.class);
  }
}
