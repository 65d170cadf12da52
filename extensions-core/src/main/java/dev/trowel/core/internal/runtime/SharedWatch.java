package dev.trowel.core.internal.runtime;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.internal.http.Transport;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.Tasks;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One watch, which meets the demands of all who have asked for its objects before it starts. */
final class SharedWatch {
  private final KubernetesClient client;
  private final WatchSettings settings;
  private final Tasks tasks;
  private final Store store;
  private final Set<Cache.Option> options = EnumSet.allOf(Cache.Option.class);
  private volatile Source<?> source;
  private volatile @Nullable Informer informer;
  private boolean stopped;

  SharedWatch(ApiClient api, Source<?> first, WatchSettings settings, Tasks tasks) {
    this.client = api.fabric8();
    this.settings = settings;
    this.tasks = tasks;
    this.source = first;
    this.store =
        new Store(
            key -> {
              startIfOnDemand();
              return api.get(storedKind(), key).map(ApiObject.class::cast);
            },
            tasks);
  }

  /**
   * Objects are held as the model that someone has asked for, which may know to hold them
   * compactly.
   */
  synchronized void demand(Source<?> wanted, Set<Cache.Option> tolerated) {
    if (informer == null) {
      options.retainAll(tolerated);
      source = isModel(wanted) && !isModel(source) ? wanted : source;
    }
  }

  Store store() {
    return store;
  }

  /** Does nothing if it has started. */
  synchronized void start() {
    if (informer == null && !stopped) {
      informer =
          new Informer(
              new Transport(client, 0, Transport.TIMEOUT), source, options, store, settings);
      tasks.execute(informer::run);
    }
  }

  synchronized void startUnlessOnDemand() {
    if (!options.contains(Cache.Option.ON_DEMAND)) {
      start();
    }
  }

  private synchronized void startIfOnDemand() {
    if (options.contains(Cache.Option.ON_DEMAND)) {
      start();
    }
  }

  Optional<String> whyNotWatching() {
    return Optional.ofNullable(informer).flatMap(Informer::whyNotWatching);
  }

  synchronized void stop() {
    stopped = true;
    if (informer != null) {
      informer.close();
    }
  }

  private ResourceKind<?> storedKind() {
    return isModel(source) ? source.kind() : source.kind().untyped();
  }

  private static boolean isModel(Source<?> source) {
    return ApiObject.class.isAssignableFrom(source.kind().type())
        && source.kind().type() != AnyObject.class;
  }
}
