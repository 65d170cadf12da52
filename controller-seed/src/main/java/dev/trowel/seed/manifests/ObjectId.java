package dev.trowel.seed.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.resource.ObjectKey;
import java.util.Set;

/** An object in the seed cluster, whatever its API version. */
record ObjectId(String group, String kind, String namespace, String name) {
  /** Deleting one of these would destroy other people's objects or data. */
  private static final Set<String> NEVER_DELETED =
      Set.of(
          "/Namespace",
          "apiextensions.k8s.io/CustomResourceDefinition",
          "/PersistentVolume",
          "/PersistentVolumeClaim");

  static ObjectId of(JsonNode object) {
    String apiVersion = object.path("apiVersion").asText();
    return new ObjectId(
        apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/'))),
        object.path("kind").asText(),
        object.at("/metadata/namespace").asText(),
        object.at("/metadata/name").asText());
  }

  ObjectKey key() {
    return new ObjectKey(namespace, name);
  }

  boolean is(String otherGroup, String otherKind) {
    return group.equals(otherGroup) && kind.equals(otherKind);
  }

  boolean definesKind() {
    return is("apiextensions.k8s.io", "CustomResourceDefinition");
  }

  boolean mayBeDeleted() {
    return !NEVER_DELETED.contains(group + "/" + kind);
  }

  @Override
  public String toString() {
    return kind + " " + key();
  }
}
