package dev.trowel.core.internal.cluster;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.util.concurrent.MoreExecutors;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.client.AnyObject;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.ResourceKind;
import dev.trowel.core.internal.client.Source;
import dev.trowel.core.internal.failure.Failure;
import dev.trowel.core.internal.runtime.Cache;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.Namespace;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Clusters of the seed, and which of its namespaces belong to shoots. */
public final class Clusters {
  private static final Logger LOG = LoggerFactory.getLogger(Clusters.class);

  /**
   * A Cluster can be above 1 MiB, and a page is in memory whole before equal profiles are merged.
   */
  private static final int PAGE_SIZE = 10;

  /** The kind. */
  public static final ResourceKind<Cluster> KIND = ResourceKind.of(Cluster.class);

  private final Cache<Cluster> clusters;
  private final Cache<AnyObject> shootNamespaces;

  /** One at a time, since the heap would grow to hold several whole Clusters, and stay so. */
  private final Executor earlyReader;

  /**
   * How many Clusters may still be read ahead of the first list. More would only slow that down.
   */
  private final AtomicInteger earlyReads = new AtomicInteger(10);

  private Clusters(Manager manager) {
    earlyReader = MoreExecutors.newSequentialExecutor(manager.tasks());
    clusters = cacheIfServed(manager);
    shootNamespaces =
        manager.cache(
            Source.all(ResourceKind.untyped(Namespace.class))
                .labelled("gardener.cloud/role=shoot"));
  }

  /** The instance that a manager's controllers share. */
  public static Clusters of(Manager manager) {
    return manager.shared(Clusters.class, () -> new Clusters(manager));
  }

  /** Just the shared cache, for a controller that needs no namespaces. */
  public static Cache<Cluster> cache(Manager manager) {
    manager.requireKind(KIND);
    return cacheIfServed(manager);
  }

  /** The shared cache, which is empty in a garden's runtime cluster for want of the CRD. */
  public static Cache<Cluster> cacheIfServed(Manager manager) {
    return manager.shared(
        Cluster.class, () -> manager.backgroundCache(Source.all(KIND).paged(PAGE_SIZE)));
  }

  /** All Clusters, read once from the server. */
  public static List<Cluster> list(Api api) {
    checkState(api.serves(Source.all(KIND)), "%s has no Clusters API; is it a seed?", api.server());
    return api.list(Source.all(KIND).paged(PAGE_SIZE)).toList();
  }

  /** Whether a Cluster exists, can be read, and has no failed shoot. */
  public static boolean isServable(@Nullable Cluster cluster) {
    try {
      return cluster != null && !cluster.isFailed();
    } catch (ExtensionException malformed) {
      return false;
    }
  }

  /** Adds a listener for changes of any Cluster. */
  public void listen(Cache.Listener<Cluster> listener) {
    clusters.listen(listener);
  }

  /** Runs an action once all Clusters are known; at once if they are. */
  public void whenListed(Runnable action) {
    clusters.whenFilled(action);
  }

  /** Whether a namespace is labelled as a shoot's. */
  public boolean isShootNamespace(String namespace) {
    return shootNamespaces.get(ObjectKey.clusterScoped(namespace)).isPresent();
  }

  /** The Cluster of a namespace, or an {@link ExtensionException}. */
  public Cluster require(String namespace) {
    return require(clusters, namespace);
  }

  /** The same from the bare cache. */
  public static Cluster require(Cache<Cluster> clusters, String namespace) {
    return clusters
        .get(ObjectKey.clusterScoped(namespace))
        .orElseThrow(() -> new ExtensionException("Cluster " + namespace + " does not exist"));
  }

  /** Whether events of this object are held back until its Cluster is servable. It logs why. */
  public boolean holdsBack(ApiObject object) {
    if (!isShootNamespace(object.namespace())) {
      return false;
    }
    ObjectKey key = ObjectKey.clusterScoped(object.namespace());
    if (clusters.isPending(key)) {
      if (earlyReads.getAndDecrement() > 0) {
        earlyReader.execute(() -> fetchEarly(key));
      }
      whenListed(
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

  private void fetchEarly(ObjectKey key) {
    try {
      clusters.fetchEarly(key);
    } catch (RuntimeException e) {
      LOG.debug("Cluster {} is left to the list: {}", key, Failure.messageOf(e));
    }
  }
}
