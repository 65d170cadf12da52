package dev.trowel.components.access;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.shared.manifest.Yaml;
import dev.trowel.core.json.Json;
import java.util.Base64;
import java.util.Optional;

/** A kubeconfig in an access Secret. Its users belong to the token requestor, the rest to us. */
final class StoredKubeconfig {
  private final ObjectNode wanted;
  private final String user;

  private StoredKubeconfig(ObjectNode wanted, String user) {
    this.wanted = wanted;
    this.user = user;
  }

  static StoredKubeconfig parse(String secretName, String yaml) {
    String source = secretName + ": kubeconfig";
    ObjectNode config = Yaml.object(source, yaml);
    String user =
        named(config.path("contexts"), config.path("current-context").asText())
            .map(context -> context.at("/context/user").asText())
            .orElse("");
    checkArgument(
        named(config.path("users"), user).isPresent(),
        "%s: current-context must name a context whose user is in users; the token goes there",
        source);
    return new StoredKubeconfig(config.put("apiVersion", "v1").put("kind", "Config"), user);
  }

  /** The value to store in place of this one, which it is if nothing differs. Both are base64. */
  String replacing(String stored) {
    ObjectNode present = readStored(stored);
    ObjectNode next = wanted.deepCopy();
    if (named(present.path("users"), user).isPresent()) {
      next.set("users", present.get("users"));
    }
    return withoutBlanks(next).equals(withoutBlanks(present))
        ? stored
        : Base64.getEncoder().encodeToString(Json.text(next).getBytes(UTF_8));
  }

  private static ObjectNode readStored(String stored) {
    try {
      return Yaml.object("kubeconfig", Base64.getDecoder().decode(stored));
    } catch (IllegalArgumentException damaged) {
      return Json.object(); // All that is lost with it is a token, which is issued again.
    }
  }

  /** The token requestor writes the file anew, and adds {@code preferences: {}} as it does. */
  private static ObjectNode withoutBlanks(ObjectNode config) {
    ObjectNode copy = config.deepCopy();
    copy.properties()
        .removeIf(
            field ->
                field.getValue().isNull()
                    || (field.getValue().isContainerNode() && field.getValue().isEmpty()));
    return copy;
  }

  private static Optional<JsonNode> named(JsonNode list, String name) {
    return list.valueStream().filter(it -> name.equals(it.path("name").textValue())).findFirst();
  }
}
