package dev.trowel.cli;

import static com.google.common.base.Preconditions.checkState;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.Source;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.maintenance.decision.NamespacedCloudProfile;
import dev.trowel.maintenance.plan.Profiles;
import dev.trowel.runner.internal.ConnectionFlags;
import dev.trowel.runner.internal.UsageException;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where a plan's Shoots and profiles come from: files first, and then a garden that is only read.
 */
final class PlanSources implements AutoCloseable {
  private final GardenFiles files;
  private final @Nullable KubernetesClient client;
  private final Map<String, Optional<CloudProfile>> cloudProfiles = new HashMap<>();
  private final Map<ObjectKey, Optional<NamespacedCloudProfile>> namespacedProfiles =
      new HashMap<>();

  PlanSources(List<String> arguments, ConnectionFlags connection, Consumer<String> warn) {
    this.files = new GardenFiles(arguments, warn);
    boolean live =
        arguments.isEmpty()
            || connection.isGiven()
            || (files.shoots.isEmpty() && files.hasProfiles());
    try {
      this.client = live ? connection.connect() : null;
    } catch (UsageException e) {
      throw connection.isGiven()
          ? e
          : new UsageException("no Shoot was given with -f, and " + e.getMessage());
    }
  }

  /** The Shoots of the files if they have any, and otherwise the Shoots of the garden. */
  List<GardenFiles.Entry> shoots(
      String namespace, String selector, Predicate<Map<String, String>> matches) {
    if (client == null || !files.shoots.isEmpty()) {
      return files.shoots.stream()
          .filter(
              entry ->
                  (namespace.isEmpty() || entry.key().namespace().equals(namespace))
                      && (entry.shoot() == null || matches.test(entry.shoot().labels())))
          .toList();
    }
    ApiClient api = ApiClient.of(client);
    Source<Shoot> shoots = Source.all(Shoot.class).in(namespace).labelled(selector);
    checkState(api.serves(shoots), "%s has no Shoots API; is it a garden cluster?", api.server());
    return api.list(shoots).map(GardenFiles.Entry::of).toList();
  }

  Profiles profiles() {
    return Profiles.from(
        this::cloudProfile,
        key -> namespacedProfiles.computeIfAbsent(key, this::namespacedProfile));
  }

  private Optional<CloudProfile> cloudProfile(String name) {
    return cloudProfiles.computeIfAbsent(
        name,
        absent ->
            Optional.ofNullable(files.cloudProfiles.get(name))
                .or(() -> live(CloudProfile.class, ObjectKey.clusterScoped(name))));
  }

  private Optional<NamespacedCloudProfile> namespacedProfile(ObjectKey key) {
    return Optional.ofNullable(files.namespacedProfiles.get(key))
        .or(() -> live(NamespacedCloudProfile.class, key))
        .map(this::merged);
  }

  /** Gardener's own merge is out of date if a file has either half, since that may be edited. */
  private NamespacedCloudProfile merged(NamespacedCloudProfile profile) {
    Optional<String> name = profile.parent().filter(given -> !given.isEmpty());
    boolean edited =
        files.namespacedProfiles.containsKey(profile.key())
            || name.filter(files.cloudProfiles::containsKey).isPresent();
    if (profile.isMerged() && !edited) {
      return profile;
    }
    return name.flatMap(this::cloudProfile)
        .map(profile::mergedWith)
        .or(() -> Optional.of(profile).filter(NamespacedCloudProfile::isMerged))
        .orElseThrow(
            () ->
                new ExtensionException(
                    profile
                        + ": spec.parent.name: "
                        + name.map("CloudProfile %s was not found"::formatted)
                            .orElse("Required value")));
  }

  private <R extends ApiObject> Optional<R> live(Class<R> type, ObjectKey key) {
    try {
      return client == null ? Optional.empty() : ApiClient.of(client).get(type, key);
    } catch (KubernetesClientException | IllegalArgumentException e) {
      if (e instanceof KubernetesClientException && !ApiFailure.FORBIDDEN.is(e)) {
        throw e;
      }
      throw new ExtensionException(
          type.getSimpleName() + " " + key + " cannot be read",
          e); // It concerns only the Shoots of that profile.
    }
  }

  @Override
  public void close() {
    if (client != null) {
      client.close();
    }
  }
}
