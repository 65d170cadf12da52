package dev.trowel.core.controller;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.CharMatcher;
import dev.trowel.core.internal.shared.host.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Collections;
import java.util.Locale;
import java.util.Optional;

/** The defaults for the name and the namespace that a replica's Leases get. */
final class Identity {
  private static final CharMatcher NOT_IN_NAMES =
      CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('0', '9')).negate();

  private Identity() {}

  /**
   * A name that all replicas agree on. It has the provider type, so that two providers in one
   * namespace do not compete for one Lease.
   */
  static String nameAfter(Controller first) {
    String name =
        first instanceof LifecycleController<?> lifecycle
            ? first.name() + "-" + Collections.min(lifecycle.selection().types())
            : first.name();
    return NOT_IN_NAMES.trimAndCollapseFrom("trowel-" + name.toLowerCase(Locale.ROOT), '-');
  }

  /** The pod's namespace; empty outside a pod. */
  static Optional<String> namespaceFor(KubernetesClient client) {
    if (!Pod.isReplicaFor(client)) {
      return Optional.empty();
    }
    checkState(
        Pod.namespace().isPresent(),
        "this pod mounts no service account, so the namespace for its Leases is unknown; pass it"
            + " to namespace(...) of Controllers.builder");
    return Pod.namespace();
  }
}
