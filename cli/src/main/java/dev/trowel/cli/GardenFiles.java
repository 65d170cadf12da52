package dev.trowel.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.manifest.BadManifestException;
import dev.trowel.core.internal.shared.manifest.Manifest;
import dev.trowel.core.internal.shared.manifest.ManifestReader;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.maintenance.decision.NamespacedCloudProfile;
import dev.trowel.runner.internal.UsageException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The Shoots and profiles in manifest files. Other kinds are passed over. */
final class GardenFiles {
  /** A Shoot, or the cause for which a manifest of that kind is none. */
  record Entry(ObjectKey key, @Nullable Shoot shoot, String problem) {
    static Entry of(Shoot shoot) {
      return new Entry(shoot.key(), shoot, "");
    }
  }

  /**
   * The only numbers that are read. Any other, such as the version 1.30, is taken as it is spelled.
   */
  private static final Set<String> NUMBERS = Set.of("generation", "minimum", "maximum", "progress");

  final List<Entry> shoots = new ArrayList<>();
  final Map<String, CloudProfile> cloudProfiles = new HashMap<>();
  final Map<ObjectKey, NamespacedCloudProfile> namespacedProfiles = new HashMap<>();

  private final Consumer<String> warn;

  GardenFiles(List<String> arguments, Consumer<String> warn) {
    this.warn = warn;
    try {
      arguments.forEach(argument -> ManifestReader.read(argument, System.in, this::add));
    } catch (BadManifestException e) {
      throw new UsageException(Failure.messageOf(e));
    }
  }

  boolean hasProfiles() {
    return !cloudProfiles.isEmpty() || !namespacedProfiles.isEmpty();
  }

  private void add(Manifest manifest) {
    if (manifest.kind().isEmpty()) {
      warn.accept(manifest.origin() + ": ignored, because it has no kind");
    } else if (manifest.group().isEmpty() || manifest.group().equals(Shoot.GROUP)) {
      switch (manifest.kind()) {
        case "Shoot" -> addShoot(manifest);
        case "CloudProfile" ->
            addProfile(manifest, CloudProfile.class, cloudProfiles, CloudProfile::name);
        case "NamespacedCloudProfile" ->
            addProfile(
                manifest,
                NamespacedCloudProfile.class,
                namespacedProfiles,
                NamespacedCloudProfile::key);
        default -> {
          String letters =
              CharMatcher.inRange('a', 'z')
                  .retainFrom(
                      Normalizer.normalize(manifest.kind(), Normalizer.Form.NFKC)
                          .toLowerCase(Locale.ROOT));
          if (letters.matches("(shoot|(namespaced)?cloudprofile)s?")) {
            warn.accept(
                "%s: ignored, because the kind \"%s\" is misspelt"
                    .formatted(manifest.origin(), manifest.kind()));
          }
        }
      }
    }
  }

  private void addShoot(Manifest manifest) {
    ObjectNode json = json(manifest);
    if (json.path("status") instanceof ObjectNode status) {
      if (status.isEmpty()) {
        json.remove("status"); // Generators write one, and it is no sign of a stored Shoot.
      }
      status.retain(
          "lastOperation", "lastMaintenance", "credentials"); // All Shoots are in memory at once.
    }
    ObjectKey key =
        new ObjectKey(json.at("/metadata/namespace").asText(), json.at("/metadata/name").asText());
    try {
      shoots.add(
          key.name().isEmpty()
              ? new Entry(key, null, manifest.origin() + ": metadata.name: Required value")
              : Entry.of(ResourceKind.of(Shoot.class).read(json)));
    } catch (ExtensionException e) {
      shoots.add(new Entry(key, null, manifest.origin() + ": " + e.getMessage()));
    }
  }

  private <K, P extends ApiObject> void addProfile(
      Manifest manifest, Class<P> type, Map<K, P> profiles, Function<P, K> key) {
    try {
      P profile = ResourceKind.of(type).read(json(manifest));
      P earlier = profiles.put(key.apply(profile), profile);
      if (earlier != null && !earlier.json().equals(profile.json())) {
        warn.accept(manifest.origin() + ": replaces an earlier " + profile);
      }
    } catch (ExtensionException e) {
      // Not a warning: a live profile of that name would be used in its place.
      throw new UsageException(manifest.origin() + ": " + e.getMessage());
    }
  }

  private static ObjectNode json(Manifest manifest) {
    ObjectNode json =
        manifest.strictJson(
            (path, scalar) -> {
              String field = path.get(path.size() - 1);
              boolean isLabelOrAnnotation = path.size() == 3 && path.get(0).equals("metadata");
              return isLabelOrAnnotation
                  || (field.equals("name") && !scalar.value().isNull())
                  || (scalar.value().isNumber() && !NUMBERS.contains(field));
            });
    if (json.path("metadata") instanceof ObjectNode metadata) {
      metadata.remove("managedFields");
      if (metadata.path("annotations") instanceof ObjectNode annotations) {
        annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
      }
    }
    return json;
  }
}
