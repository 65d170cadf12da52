package dev.trowel.testkit;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.internal.client.AnyObject;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.ResourceKind;
import dev.trowel.core.internal.json.Json;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Installs CRDs: stand-ins that are derived from the model and accept any field, or those in a
 * directory.
 */
final class Crds {
  private static final ResourceKind<AnyObject> CRDS =
      ResourceKind.untyped(CustomResourceDefinition.class);

  private Crds() {}

  /** Installs a stand-in unless the kind has a CRD. */
  static void install(Api api, Class<? extends HasMetadata> type) {
    ResourceKind<AnyObject> kind = ResourceKind.untyped(type);
    if (api.get(CRDS, ObjectKey.clusterScoped(kind.resourceName())).isEmpty()) {
      api.create(CRDS, "", standIn(kind, ExtensionResource.class.isAssignableFrom(type)));
      awaitServed(api, kind.resourceName(), kind.path(""));
    }
  }

  static void installFrom(KubernetesClient client, Path directory) {
    Api api = new Api(client);
    try (Stream<Path> files = Files.list(directory)) {
      List<JsonNode> installed = new ArrayList<>();
      for (Path file : files.filter(path -> path.toString().endsWith(".yaml")).toList()) {
        installed.add(api.create(CRDS, "", Yaml.object(Files.readString(file))).json());
      }
      for (JsonNode crd : installed) {
        awaitServed(
            api,
            crd.at("/metadata/name").asText(),
            "/apis/%s/%s/%s"
                .formatted(
                    crd.at("/spec/group").asText(),
                    crd.at("/spec/versions/0/name").asText(),
                    crd.at("/spec/names/plural").asText()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException("the CRDs in " + directory + " could not be read", e);
    }
  }

  private static void awaitServed(Api api, String name, String path) {
    checkState(
        Polling.until(
            Duration.ofSeconds(30),
            () -> {
              try {
                api.send("GET", path + "?resourceVersion=0", "application/json", null);
                return true;
              } catch (KubernetesClientException notYet) {
                return false;
              }
            }),
        "the CRD %s was not established",
        name);
  }

  private static ObjectNode standIn(ResourceKind<?> kind, boolean extension) {
    ObjectNode crd = Json.object();
    crd.putObject("metadata").put("name", kind.resourceName());
    ObjectNode spec =
        crd.putObject("spec")
            .put("group", kind.group())
            .put("scope", kind.namespaced() ? "Namespaced" : "Cluster");
    spec.putObject("names").put("kind", kind.kind()).put("plural", kind.plural());
    ObjectNode version =
        spec.putArray("versions")
            .addObject()
            .put("name", kind.version())
            .put("served", true)
            .put("storage", true);
    version.putObject("subresources").putObject("status");
    ObjectNode parts =
        open(version.putObject("schema").putObject("openAPIV3Schema")).putObject("properties");
    open(parts.putObject("spec"));
    open(parts.putObject("status"));
    if (extension) {
      ArrayNode columns = version.putArray("additionalPrinterColumns");
      ImmutableMap.of(
              "Type",
              ".spec.type",
              "Operation",
              ".status.lastOperation.type",
              "Status",
              ".status.lastOperation.state",
              "Description",
              ".status.lastOperation.description")
          .forEach(
              (name, path) ->
                  columns
                      .addObject()
                      .put("name", name)
                      .put("type", "string")
                      .put("jsonPath", path));
    }
    return crd;
  }

  @CanIgnoreReturnValue
  private static ObjectNode open(ObjectNode schema) {
    return schema.put("type", "object").put("x-kubernetes-preserve-unknown-fields", true);
  }
}
