package dev.trowel.seed.manifests;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.UrlEscapers;
import dev.trowel.core.internal.client.AnyObject;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.ResourceKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Which kinds a cluster serves, as far as one pass has asked. Thread-safe. */
final class Discovery {
  private record Resource(String name, String kind, boolean namespaced) {}

  private record Resources(List<Resource> resources) {}

  private final Api api;
  private final Map<String, ResourceKind<AnyObject>> known = new ConcurrentHashMap<>();

  Discovery(Api api) {
    this.api = api;
  }

  /** A kind in one version. That it is missing is not remembered, since its CRD may follow. */
  Optional<ResourceKind<AnyObject>> find(ObjectId id, String apiVersion) {
    checkArgument(
        apiVersion.matches("([a-z0-9][a-z0-9.-]*/)?[a-z0-9]+"),
        "%s: \"%s\" is not an apiVersion",
        id,
        apiVersion);
    String key = apiVersion + " " + id.kind();
    if (!known.containsKey(key)) {
      api.find((id.group().isEmpty() ? "/api/" : "/apis/") + apiVersion).stream()
          .flatMap(list -> list.as(Resources.class).resources().stream())
          .filter(resource -> !resource.name().contains("/"))
          .forEach(
              resource ->
                  known.put(
                      apiVersion + " " + resource.kind(),
                      ResourceKind.untyped(
                          id.group(),
                          apiVersion.substring(apiVersion.indexOf('/') + 1),
                          resource.kind(),
                          resource.name(),
                          resource.namespaced())));
    }
    return Optional.ofNullable(known.get(key));
  }

  /** A kind in whichever version is served. */
  Optional<ResourceKind<AnyObject>> find(ObjectId id) {
    List<String> versions =
        id.group().isEmpty()
            ? List.of("v1")
            : api.find("/apis/" + UrlEscapers.urlPathSegmentEscaper().escape(id.group()))
                .map(
                    group ->
                        group.as(JsonNode.class).path("versions").findValuesAsText("groupVersion"))
                .orElse(List.of());
    return versions.stream().flatMap(version -> find(id, version).stream()).findFirst();
  }
}
