package dev.trowel.core.internal.lifecycle;

import dev.trowel.core.client.Access;
import dev.trowel.core.client.Source;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.runtime.LaggingCaches;
import dev.trowel.core.internal.shared.shoot.SeedCaches;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.Namespace;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Clusters of a seed, and which of its namespaces belong to shoots. */
final class ShootNamespaces {
  private static final Logger LOG = LoggerFactory.getLogger(ShootNamespaces.class);

  private static final Source<AnyObject> OF_SHOOTS =
      Source.all(Namespace.class).untyped().labelled("gardener.cloud/role=shoot");

  final Cache<Cluster> clusters;
  private final Cache<AnyObject> namespaces;

  ShootNamespaces(Setup setup, Set<ExtensionClass> served) {
    clusters = SeedCaches.clusters(setup, served);
    namespaces = setup.cache(OF_SHOOTS);
    setup.require(Access.to(Cluster.ALL.kind(), "get"));
  }

  boolean contains(String namespace) {
    return namespaces.get(ObjectKey.clusterScoped(namespace)).isPresent();
  }

  /** The Cluster of a namespace, or an {@link ExtensionException}. */
  Cluster require(String namespace) {
    return clusters.get(ObjectKey.clusterScoped(namespace)).orElseThrow(() -> missing(namespace));
  }

  /** Like {@link #require}, but never older than the server's Cluster is now. */
  Cluster requireCurrent(String namespace, Pass pass) {
    return LaggingCaches.current(
            pass, clusters, Cluster.ALL.kind(), ObjectKey.clusterScoped(namespace))
        .orElseThrow(() -> missing(namespace));
  }

  /** Like {@link #contains}, but asks the server about a namespace that the watch may yet bring. */
  boolean containsNow(String namespace, Pass pass) {
    if (contains(namespace)) {
      return true;
    }
    if (pass.client().list(OF_SHOOTS.where("metadata.name", namespace)).findAny().isEmpty()) {
      return false;
    }
    LaggingCaches.await(
        pass, "Namespace " + namespace, () -> namespaces.get(ObjectKey.clusterScoped(namespace)));
    return true;
  }

  /**
   * Whether an object is a shoot's, and its Cluster unknown, malformed or failed. It logs which.
   */
  boolean lacksUsableCluster(ApiObject object) {
    if (!contains(object.namespace())) {
      return false;
    }
    ObjectKey key = ObjectKey.clusterScoped(object.namespace());
    if (clusters.requestAheadOfList(key)) {
      clusters.whenFilled(
          () -> {
            if (clusters.get(key).isEmpty()) {
              LOG.error("{} waits for a usable Cluster: Cluster {} does not exist", object, key);
            }
          });
      return true;
    }
    try {
      boolean failed = require(object.namespace()).isFailed();
      if (failed) {
        LOG.info("{} waits, because its shoot has failed", object);
      }
      return failed;
    } catch (ExtensionException e) {
      LOG.error("{} waits for a usable Cluster: {}", object, e.getMessage());
      return true;
    }
  }

  private static ExtensionException missing(String namespace) {
    return new ExtensionException("Cluster " + namespace + " does not exist");
  }
}
