package dev.trowel.core.internal.shared.shoot;

import dev.trowel.core.client.Source;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.resource.ApiObject;
import java.util.Set;
import org.apache.commons.lang3.ArrayUtils;

/** Caches of Gardener's kinds, for controllers that run in a seed or a garden's runtime cluster. */
public final class SeedCaches {
  /** All that a runtime cluster has, unless it is a seed too. */
  private static final Set<String> RUNTIME_CLUSTER_KINDS =
      Set.of("BackupBucket", "BackupEntry", "DNSRecord", "Extension");

  private SeedCaches() {}

  /** The Clusters, which are listed in the background. */
  public static Cache<Cluster> clusters(Setup setup) {
    return setup.cache(Cluster.ALL, Cache.Option.IN_BACKGROUND);
  }

  /** The Clusters, in the background. With the class {@code garden}, their CRD may be missing. */
  public static Cache<Cluster> clusters(Setup setup, Set<ExtensionClass> served) {
    return cache(setup, Cluster.ALL, served, Cache.Option.IN_BACKGROUND);
  }

  /**
   * The objects of an extension kind. With the class {@code garden}, only the CRDs of a runtime
   * cluster must exist.
   */
  public static <R extends ExtensionResource<?, ?>> Cache<R> extensions(
      Setup setup, Class<R> kind, Set<ExtensionClass> served) {
    return cache(setup, Source.all(kind), served);
  }

  private static <R extends ApiObject> Cache<R> cache(
      Setup setup, Source<R> source, Set<ExtensionClass> served, Cache.Option... options) {
    setup.require(source.access());
    boolean optional =
        served.contains(ExtensionClass.GARDEN)
            && !RUNTIME_CLUSTER_KINDS.contains(source.kind().kind());
    return setup.cache(source, optional ? ArrayUtils.add(options, Cache.Option.OPTIONAL) : options);
  }
}
