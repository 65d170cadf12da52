package dev.trowel.interop.landscape;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.internal.shared.manifest.ManifestReader;
import dev.trowel.core.json.Json;
import dev.trowel.core.kubeconfig.Kubeconfig;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.testkit.internal.Yaml;
import dev.trowel.testkit.internal.resources.Payload;
import dev.trowel.testkit.internal.resources.TokenRequestor;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An administrator's connection to an API server. Patches and manifests are YAML. */
public final class Server implements AutoCloseable {
  private static final String MERGE_PATCH = "application/merge-patch+json";

  private final KubernetesClient client;
  private final ApiClient api;

  public Server(Path kubeconfig) {
    client = Kubeconfig.fromFile(kubeconfig).connect();
    api = ApiClient.of(client).managedBy("interop");
  }

  /** The garden, a seed, or a shoot by its technical ID. */
  public static Server named(String cluster) {
    return new Server(Workspace.kubeconfig(cluster));
  }

  /** The text at a JSON pointer; empty if there is none. */
  public static String text(AnyObject object, String pointer) {
    return object.json().at(pointer).asText();
  }

  /** A condition in an object's status; a missing node if there is none. */
  public static JsonNode condition(AnyObject object, String type) {
    return object
        .json()
        .at("/status/conditions")
        .valueStream()
        .filter(condition -> condition.path("type").asText().equals(type))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  /** Conditions that have been true for a while, so that nobody waits out a minReadySeconds. */
  static ArrayNode trueConditions(String... types) {
    ArrayNode conditions = Json.object().arrayNode();
    for (String type : types) {
      conditions
          .addObject()
          .put("type", type)
          .put("status", "True")
          .put("reason", "Faked")
          .put("message", "Nothing runs here.")
          .put(
              "lastTransitionTime",
              Instant.now().minusSeconds(60).truncatedTo(ChronoUnit.SECONDS).toString());
    }
    return conditions;
  }

  public static List<AnyObject> parse(String manifests) {
    List<AnyObject> objects = new ArrayList<>();
    ManifestReader.parse(
        "the manifests",
        new ByteArrayInputStream(manifests.getBytes(UTF_8)),
        manifest -> Payload.objectIn(manifest).ifPresent(objects::add));
    return objects;
  }

  public ApiClient api() {
    return api;
  }

  public List<AnyObject> list(Source<AnyObject> source) {
    return api.list(source).toList();
  }

  public Optional<AnyObject> find(Kind kind, String namespace, String name) {
    return api.get(kind.resource, new ObjectKey(namespace, name));
  }

  public AnyObject get(Kind kind, String namespace, String name) {
    return find(kind, namespace, name)
        .orElseThrow(
            () ->
                new AssertionError(
                    "%s %s/%s does not exist".formatted(kind.resource.kind(), namespace, name)));
  }

  public void apply(String manifests) {
    parse(manifests).forEach(object -> api.apply(object, true));
  }

  /** Creates a namespace whose name starts like this, and returns the name. */
  public String createNamespace(String prefix) {
    ObjectNode namespace = Yaml.object("metadata: {generateName: " + prefix + "-}");
    return api.create(Kind.NAMESPACE.resource, "", namespace).name();
  }

  /** Installs Gardener's CRDs of these API groups. */
  public void installCrds(String... groups) {
    List<AnyObject> created =
        Stream.of(groups)
            .flatMap(group -> Workspace.crdsOf(group).stream())
            .flatMap(file -> parse(Workspace.read(file)).stream())
            .map(crd -> api.apply(crd, true))
            .toList();
    for (AnyObject crd : created) {
      Waiting.until(
          crd + " is established",
          Duration.ofMinutes(1),
          () ->
              assertThat(
                      condition(get(Kind.CRD, "", crd.name()), "Established")
                          .path("status")
                          .asText())
                  .isEqualTo("True"));
    }
  }

  public void patch(AnyObject object, String patch) {
    patch(object, "", Yaml.object(patch));
  }

  /** Patches a subresource, such as {@code /status}. */
  public void patch(AnyObject object, String subresource, JsonNode patch) {
    api.send("PATCH", pathOf(object) + subresource, MERGE_PATCH, Json.text(patch));
  }

  public void patchStatus(AnyObject object, JsonNode status) {
    patch(object, "/status", Json.object().set("status", status));
  }

  /** Sends a request about an object, such as one to create its {@code /binding}. */
  void send(String method, AnyObject object, String suffix, JsonNode body) {
    api.send(method, pathOf(object) + suffix, "application/json", Json.text(body));
  }

  public String tokenOf(String namespace, String serviceAccount) {
    return TokenRequestor.tokenOf(
        api, new ObjectKey(namespace, serviceAccount), Duration.ofDays(30));
  }

  /** The Kubernetes version, without a prefix or a suffix. */
  public String version() {
    return Json.read(api.send("GET", "/version", "application/json", null), JsonNode.class)
        .path("gitVersion")
        .asText()
        .replaceFirst("v([0-9.]+).*", "$1");
  }

  @Override
  public void close() {
    client.close();
  }

  private static String pathOf(AnyObject object) {
    return object.resourceKind().orElseThrow().path(object.key());
  }
}
