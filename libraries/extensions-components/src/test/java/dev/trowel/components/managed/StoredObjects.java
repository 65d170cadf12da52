package dev.trowel.components.managed;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.internal.shared.manifest.ManifestReader;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Makes an object for a ManagedResource, and reads back what its Secrets hold. */
final class StoredObjects {
  private StoredObjects() {}

  static ConfigMap aConfigMap(String name, String value) {
    return new ConfigMapBuilder()
        .withNewMetadata()
        .withName(name)
        .endMetadata()
        .addToData("value", value)
        .build();
  }

  static List<JsonNode> stored(List<Secret> secrets) {
    List<JsonNode> objects = new ArrayList<>();
    for (Secret secret : secrets) {
      ManifestReader.parse(
          "data.yaml",
          new ByteArrayInputStream(bytesOf(secret)),
          manifest -> objects.add(manifest.json()));
    }
    return objects;
  }

  static byte[] bytesOf(Secret secret) {
    return Base64.getDecoder().decode(secret.getData().get("data.yaml"));
  }
}
