package dev.trowel.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.testkit.internal.Crds;
import dev.trowel.testkit.internal.Yaml;
import java.util.Map;
import java.util.Optional;

/** Writes ManagedResources and Secrets as an extension would. */
record Deployer(ApiClient api, String namespace) {
  static final String ACCESS =
      """
      metadata:
        labels: {resources.gardener.cloud/purpose: token-requestor, resources.gardener.cloud/class: shoot}
        annotations:
          serviceaccount.resources.gardener.cloud/name: reader
          serviceaccount.resources.gardener.cloud/namespace: kube-system
      """;
  static final String READER =
      """
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: reader, namespace: dropped}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}
      subjects: [{kind: ServiceAccount, name: reader, namespace: kube-system}]
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: reader}
      rules: [{apiGroups: [""], resources: [nodes], verbs: [list]}]
      """;

  void deploy(String name, String spec, String manifests) {
    secret(name, "data.yaml", manifests.getBytes(UTF_8));
    refer(name, spec);
  }

  void refer(String name, String spec) {
    patch(
        Crds.MANAGED_RESOURCES, name, "spec: {secretRefs: [{name: %s}], %s}".formatted(name, spec));
  }

  void secret(String name, String key, byte[] value) {
    api.createOrPatch(
        Kinds.SECRETS, key(name), json -> json.set("data", Json.tree(Map.of(key, value))));
  }

  void patch(ResourceKind<AnyObject> kind, String name, String patch) {
    api.createOrPatch(
        kind, key(name), json -> json.setAll(MergePatch.apply(json, Yaml.object(patch))));
  }

  Optional<AnyObject> find(ResourceKind<AnyObject> kind, String name) {
    return api.get(kind, key(name));
  }

  void delete(ResourceKind<AnyObject> kind, String name) {
    find(kind, name).ifPresent(api::delete);
  }

  String configMap(String name, String metadata) {
    return "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: %s, %s}}\n"
        .formatted(name, namespace, metadata);
  }

  private ObjectKey key(String name) {
    return new ObjectKey(namespace, name);
  }
}
