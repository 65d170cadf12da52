package dev.trowel.interop.landscape;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.resource.AnyObject;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The files that a pod's Secrets and ConfigMaps give its containers, by path. */
record Volumes(Set<String> mountPaths, Map<String, byte[]> files) {
  /** Like a kubelet, it waits for any object or key that is missing. */
  static Volumes of(Server seed, AnyObject pod) throws Loop.NotYet {
    JsonNode spec = pod.json().path("spec");
    Volumes volumes = new Volumes(new HashSet<>(), new HashMap<>());
    for (JsonNode volume : spec.path("volumes")) {
      Map<String, byte[]> content = new HashMap<>();
      for (JsonNode source :
          volume.has("projected") ? volume.at("/projected/sources") : List.of(volume)) {
        content.putAll(read(seed, Kind.SECRET, pod.namespace(), source.path("secret")));
        content.putAll(read(seed, Kind.CONFIG_MAP, pod.namespace(), source.path("configMap")));
      }
      spec.path("containers")
          .valueStream()
          .flatMap(container -> container.path("volumeMounts").valueStream())
          .filter(mount -> mount.path("name").equals(volume.path("name")))
          .forEach(mount -> content.forEach((name, bytes) -> volumes.add(mount, name, bytes)));
    }
    return volumes;
  }

  private void add(JsonNode mount, String name, byte[] content) {
    String path = Path.of(mount.path("mountPath").asText()).toString();
    mountPaths.add(path);
    if (!mount.has("subPath")) {
      files.put(path + "/" + name, content);
    } else if (mount.path("subPath").asText().equals(name)) {
      files.put(path, content);
    }
  }

  private static Map<String, byte[]> read(Server seed, Kind kind, String namespace, JsonNode source)
      throws Loop.NotYet {
    if (source.isMissingNode()) {
      return Map.of();
    }
    String name = source.path(source.has("secretName") ? "secretName" : "name").asText();
    boolean required = !source.path("optional").asBoolean();
    Optional<AnyObject> object = seed.find(kind, namespace, name);
    if (object.isEmpty() && required) {
      throw new Loop.NotYet(kind.resource.kind() + " " + name + " is missing");
    }
    Map<String, byte[]> data = object.map(it -> dataOf(kind, it)).orElse(Map.of());
    if (!source.has("items")) {
      return data;
    }
    Map<String, byte[]> chosen = new HashMap<>();
    for (JsonNode item : source.path("items")) {
      String key = item.path("key").asText();
      if (data.containsKey(key)) {
        chosen.put(item.path("path").asText(), data.get(key));
      } else if (required) {
        throw new Loop.NotYet(kind.resource.kind() + " " + name + " has no key " + key);
      }
    }
    return chosen;
  }

  static Map<String, byte[]> dataOf(Kind kind, AnyObject object) {
    return object
        .json()
        .path("data")
        .propertyStream()
        .collect(
            toMap(
                Map.Entry::getKey,
                entry ->
                    kind == Kind.SECRET
                        ? Base64.getDecoder().decode(entry.getValue().asText())
                        : entry.getValue().asText().getBytes(UTF_8)));
  }
}
