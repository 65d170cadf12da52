package dev.trowel.components.internal;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Which kinds have a namespace, and which namespaces a shoot's resource manager can write to. */
public final class Namespaces {
  private static final Set<String> SERVED =
      Set.of("kube-system", "kubernetes-dashboard", "kube-node-lease");

  private static final Set<String> CLUSTER_SCOPED =
      words(
          "APIService CSIDriver CSINode CertificateSigningRequest ClusterRole ClusterRoleBinding"
              + " ClusterTrustBundle CustomResourceDefinition DeviceClass FlowSchema IPAddress"
              + " IngressClass MutatingAdmissionPolicy MutatingAdmissionPolicyBinding"
              + " MutatingWebhookConfiguration Namespace Node PersistentVolume PriorityClass"
              + " PriorityLevelConfiguration ResourceSlice RuntimeClass ServiceCIDR StorageClass"
              + " ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding"
              + " ValidatingWebhookConfiguration VolumeAttachment VolumeAttributesClass"
              + " VolumeSnapshotClass");

  /** All other kinds of these API groups have a namespace. */
  private static final Set<String> KNOWN_GROUPS =
      words(
          " apps autoscaling autoscaling.k8s.io batch coordination.k8s.io discovery.k8s.io"
              + " networking.k8s.io policy rbac.authorization.k8s.io");

  private Namespaces() {}

  /** Whether a kind is known to have no namespace. The resource manager drops one that is given. */
  public static boolean isClusterScoped(String group, String kind) {
    return CLUSTER_SCOPED.contains(kind) && (group.isEmpty() || group.endsWith(".k8s.io"));
  }

  /** Whether a kind is known to have a namespace. */
  public static boolean isNamespaced(String group, String kind) {
    return KNOWN_GROUPS.contains(group) && !isClusterScoped(group, kind);
  }

  /**
   * Returns the reason why a namespace of the shoot cannot be written to, if there is one.
   *
   * @param controlPlane the namespace in the seed. Only the resource managers of hosted shoots are
   *     restricted, and not those of a virtual garden or a self-hosted shoot.
   * @param declared the further namespaces that the author has made the resource manager serve
   */
  public static Optional<String> refusal(String controlPlane, String target, Set<String> declared) {
    Set<String> served = Sets.union(SERVED, declared);
    if (!controlPlane.startsWith("shoot-") || served.contains(target)) {
      return Optional.empty();
    }
    return Optional.of(
        ("the shoot's resource manager does not serve the namespace %s, but only %s. If you add it"
                + " with --extra-target-namespace, declare it as a served namespace")
            .formatted(target, new TreeSet<>(served)));
  }

  private static Set<String> words(String text) {
    return ImmutableSet.copyOf(Splitter.on(' ').split(text));
  }
}
