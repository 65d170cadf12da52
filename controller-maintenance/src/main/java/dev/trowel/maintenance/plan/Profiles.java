package dev.trowel.maintenance.plan;

import com.google.common.collect.MapMaker;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.maintenance.decision.NamespacedCloudProfile;
import dev.trowel.maintenance.decision.Profile;
import dev.trowel.maintenance.internal.ProfileRef;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Finds the profile of a Shoot, and decodes each profile once. Thread-safe. */
public final class Profiles {
  private final Function<String, Optional<CloudProfile>> cloudProfiles;
  private final Function<ObjectKey, Optional<NamespacedCloudProfile>> namespacedProfiles;

  /** By identity: an entry goes when its source has let go of that version of the object. */
  private final Map<ApiObject, Profile> decoded = new MapMaker().weakKeys().makeMap();

  private Profiles(
      Function<String, Optional<CloudProfile>> cloudProfiles,
      Function<ObjectKey, Optional<NamespacedCloudProfile>> namespacedProfiles) {
    this.cloudProfiles = cloudProfiles;
    this.namespacedProfiles = namespacedProfiles;
  }

  /** Looks profiles up with these functions, each time that one is needed. */
  public static Profiles from(
      Function<String, Optional<CloudProfile>> cloudProfiles,
      Function<ObjectKey, Optional<NamespacedCloudProfile>> namespacedProfiles) {
    return new Profiles(cloudProfiles, namespacedProfiles);
  }

  /**
   * The profile that a Shoot refers to.
   *
   * @throws ExtensionException if the Shoot names no profile, or the profile is missing or
   *     malformed
   */
  public Profile of(Shoot shoot) {
    ProfileRef ref = ProfileRef.of(shoot);
    Optional<Profile> found =
        ref.namespaced()
            ? namespacedProfiles
                .apply(ref.key())
                .map(object -> decoded.computeIfAbsent(object, same -> Profile.of(object)))
            : cloudProfiles
                .apply(ref.key().name())
                .map(object -> decoded.computeIfAbsent(object, same -> Profile.of(object)));
    return found.orElseThrow(() -> ref.missing(shoot));
  }
}
