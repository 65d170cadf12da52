package dev.trowel.testkit.internal.gardenlet;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.internal.shared.manifest.ManifestReader;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.internal.Polling;
import dev.trowel.testkit.internal.StandInKinds;
import dev.trowel.testkit.internal.Yaml;
import dev.trowel.testkit.internal.resources.Payload;
import dev.trowel.testkit.internal.resources.TokenRequestor;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Makes ServiceAccounts on the JVM's server that have the rights which manifests grant. */
public final class Rbac {
  private static final String GROUP = "rbac.authorization.k8s.io";
  private static final String PROBES = "probes.testkit.trowel.dev";

  /** By manifests. The accounts and the copies of roles have unique names, so they can stay. */
  private static final Map<String, ObjectKey> ACCOUNTS = new ConcurrentHashMap<>();

  /** A role, and the namespace in which it is granted; empty for the whole cluster. */
  private record Grant(String kind, String name, String namespace) {}

  private final ApiClient api = ApiClient.of(LocalApiServer.shared().client());
  private final ObjectKey account = new ObjectKey("default", "trowel-" + UUID.randomUUID());
  private final List<AnyObject> objects = new ArrayList<>();

  private Rbac(String manifests) {
    ManifestReader.parse(
        "the RBAC manifests",
        new ByteArrayInputStream(manifests.getBytes(UTF_8)),
        manifest -> Payload.objectIn(manifest).ifPresent(objects::add));
  }

  public static String tokenFor(String manifests) {
    return TokenRequestor.tokenOf(
        ApiClient.of(LocalApiServer.shared().client()),
        ACCOUNTS.computeIfAbsent(manifests, text -> new Rbac(text).install()),
        Duration.ofHours(12));
  }

  private ObjectKey install() {
    List<Grant> grants = grants();
    checkArgument(!grants.isEmpty(), "the RBAC manifests grant a ServiceAccount no role");
    ensureNamespace(account.namespace());
    api.createOrPatch(StandInKinds.SERVICE_ACCOUNTS, account, json -> {});
    for (int i = 0; i < grants.size(); i++) {
      grant(grants.get(i), account.name() + "-" + i);
    }
    return account;
  }

  private List<Grant> grants() {
    List<AnyObject> bindings = ofKinds("RoleBinding", "ClusterRoleBinding").toList();
    if (bindings.isEmpty()) {
      return ofKinds("Role", "ClusterRole")
          .map(role -> new Grant(role.getKind(), role.name(), namespaceOf(role)))
          .toList();
    }
    return bindings.stream()
        .filter(
            it -> it.json().path("subjects").findValuesAsText("kind").contains("ServiceAccount"))
        .map(
            it ->
                new Grant(
                    it.json().at("/roleRef/kind").asText(),
                    it.json().at("/roleRef/name").asText(),
                    namespaceOf(it)))
        .toList();
  }

  private void grant(Grant grant, String name) {
    ObjectKey key =
        new ObjectKey(grant.kind().equals("Role") ? grant.namespace() : "", grant.name());
    AnyObject role =
        ofKinds(grant.kind())
            .filter(it -> new ObjectKey(namespaceOf(it), it.name()).equals(key))
            .findFirst()
            .or(() -> api.get(StandInKinds.of(GROUP, grant.kind()), key))
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "the RBAC manifests bind the %s %s, which does not exist"
                            .formatted(grant.kind(), key)));
    ObjectNode copy = role.json().retain("rules");
    copy.putObject("metadata").put("name", name);
    // A right that means nothing, and shows when the authorizer has seen this binding.
    copy.withArrayProperty("rules")
        .add(
            Yaml.object(
                "{apiGroups: [%s], resources: [%s], verbs: [get]}".formatted(PROBES, name)));
    api.create(StandInKinds.of(GROUP, "ClusterRole"), "", copy);
    if (!grant.namespace().isEmpty()) {
      ensureNamespace(grant.namespace());
    }
    api.create(
        StandInKinds.of(GROUP, grant.namespace().isEmpty() ? "ClusterRoleBinding" : "RoleBinding"),
        grant.namespace(),
        Yaml.object(
            """
            metadata: {name: %1$s}
            roleRef: {apiGroup: %2$s, kind: ClusterRole, name: %1$s}
            subjects: [{kind: ServiceAccount, namespace: %3$s, name: %4$s}]
            """
                .formatted(name, GROUP, account.namespace(), account.name())));
    checkState(
        Polling.until(Duration.ofSeconds(30), () -> mayGet(name, grant.namespace())),
        "the %s %s did not take effect",
        grant.kind(),
        key);
  }

  private boolean mayGet(String probe, String namespace) {
    ObjectNode review = Json.object();
    review
        .putObject("spec")
        .put("user", "system:serviceaccount:" + account.namespace() + ":" + account.name())
        .putObject("resourceAttributes")
        .put("verb", "get")
        .put("group", PROBES)
        .put("resource", probe)
        .put("namespace", namespace);
    return api.create(StandInKinds.of("authorization.k8s.io", "SubjectAccessReview"), "", review)
        .field(Boolean.class, "status", "allowed")
        .orElse(false);
  }

  private void ensureNamespace(String name) {
    api.createOrPatch(Kinds.NAMESPACES, ObjectKey.clusterScoped(name), json -> {});
  }

  private Stream<AnyObject> ofKinds(String... kinds) {
    return objects.stream().filter(it -> List.of(kinds).contains(it.getKind()));
  }

  private static String namespaceOf(AnyObject object) {
    if (object.getKind().startsWith("Cluster")) {
      return "";
    }
    return object.namespace().isEmpty() ? "default" : object.namespace();
  }
}
