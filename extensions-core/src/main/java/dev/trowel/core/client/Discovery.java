package dev.trowel.core.client;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.UrlEscapers;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds the kinds that a cluster serves. A missing kind is not cached, since its CRD may be
 * installed later.
 */
final class Discovery {
  private record Resource(String name, String kind, boolean namespaced) {}

  private record Resources(List<Resource> resources) {}

  private final Map<String, ResourceKind<AnyObject>> known = new ConcurrentHashMap<>();

  Optional<ResourceKind<AnyObject>> find(ApiClient client, String apiVersion, String kind) {
    checkArgument(
        apiVersion.matches("([a-z0-9][a-z0-9.-]*/)?[a-z0-9]+"),
        "\"%s\" is not an apiVersion",
        apiVersion);
    int slash = apiVersion.indexOf('/');
    if (!known.containsKey(apiVersion + " " + kind)) {
      String group = apiVersion.substring(0, Math.max(0, slash));
      String version = apiVersion.substring(slash + 1);
      client.find((slash < 0 ? "/api/" : "/apis/") + apiVersion).stream()
          .flatMap(list -> list.as(Resources.class).resources().stream())
          .filter(resource -> !resource.name().contains("/"))
          .map(it -> ResourceKind.untyped(group, version, it.kind(), it.name(), it.namespaced()))
          .forEach(served -> known.put(apiVersion + " " + served.kind(), served));
    }
    return Optional.ofNullable(known.get(apiVersion + " " + kind));
  }

  Optional<ResourceKind<AnyObject>> findInGroup(ApiClient client, String group, String kind) {
    List<String> versions =
        group.isEmpty()
            ? List.of("v1")
            : client
                .find("/apis/" + UrlEscapers.urlPathSegmentEscaper().escape(group))
                .map(
                    found ->
                        found.as(JsonNode.class).path("versions").findValuesAsText("groupVersion"))
                .orElse(List.of());
    return versions.stream().flatMap(version -> find(client, version, kind).stream()).findFirst();
  }
}
