package dev.trowel.maintenance;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.trowel.core.client.Source;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.maintenance.decision.NamespacedCloudProfile;
import dev.trowel.maintenance.plan.Profiles;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The Shoots of a scope and their profiles, as the watches show them. */
final class Garden {
  static final ResourceKind<Shoot> SHOOTS = ResourceKind.of(Shoot.class);

  private final Map<String, Cache<Shoot>> shoots = new HashMap<>();
  private final Map<String, Cache<NamespacedCloudProfile>> namespacedProfiles = new HashMap<>();
  private final Cache<CloudProfile> cloudProfiles;
  private final Profiles profiles;

  Garden(Setup setup, MaintenanceScope scope) {
    cloudProfiles = setup.cache(Source.all(CloudProfile.class).paged(10));
    for (String namespace : scope.namespaceNames()) {
      shoots.put(
          namespace, setup.cache(Source.all(SHOOTS).in(namespace).labelled(scope.selector())));
      // An older Gardener does not have this kind.
      namespacedProfiles.put(
          namespace,
          setup.cache(
              Source.all(NamespacedCloudProfile.class).in(namespace).paged(10),
              Cache.Option.OPTIONAL));
    }
    profiles =
        Profiles.from(
            name -> cloudProfiles.get(ObjectKey.clusterScoped(name)),
            key -> cacheOf(namespacedProfiles, key).get(key));
  }

  Profiles profiles() {
    return profiles;
  }

  Optional<Shoot> shoot(ObjectKey key) {
    return cacheOf(shoots, key).get(key);
  }

  void remember(ApiObject version) {
    cacheOf(shoots, version.key()).remember(version);
  }

  void onShootChange(Cache.Listener<Shoot> listener) {
    shoots.values().forEach(cache -> cache.listen(listener));
  }

  /** Hears of each Shoot that a changed profile may concern. */
  void onProfileChange(Consumer<ObjectKey> listener) {
    cloudProfiles.listen(
        (before, after) -> shoots.values().forEach(cache -> cache.keys().forEach(listener)));
    namespacedProfiles.forEach(
        (namespace, cache) ->
            cache.listen(
                (before, after) ->
                    requireNonNull(shoots.get(namespace))
                        .inNamespace(requireNonNullElse(after, before).namespace())
                        .forEach(shoot -> listener.accept(shoot.key()))));
  }

  private static <R extends ApiObject> Cache<R> cacheOf(
      Map<String, Cache<R>> caches, ObjectKey key) {
    return requireNonNull(caches.getOrDefault(key.namespace(), caches.get("")));
  }
}
