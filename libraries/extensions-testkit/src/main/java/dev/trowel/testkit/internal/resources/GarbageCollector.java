package dev.trowel.testkit.internal.resources;

import com.google.common.collect.Maps;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.testkit.internal.Crds;
import dev.trowel.testkit.internal.StandInKinds;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Deletes the unique Secrets and ConfigMaps that nothing refers to. */
public final class GarbageCollector {
  private static final List<ResourceKind<AnyObject>> USERS =
      List.of(
          Crds.MANAGED_RESOURCES,
          StandInKinds.of("", "Pod"),
          StandInKinds.of("apps", "Deployment"),
          StandInKinds.of("apps", "StatefulSet"),
          StandInKinds.of("apps", "DaemonSet"),
          StandInKinds.of("batch", "Job"),
          StandInKinds.of("batch", "CronJob"),
          ResourceKind.untyped("monitoring.coreos.com", "v1", "Prometheus", "prometheuses", true));

  private GarbageCollector() {}

  /** Collects in one namespace, or in all if that is empty. */
  public static void collect(ApiClient api, String namespace, Duration minimumAge) {
    Instant limit = Instant.now().minus(minimumAge);
    List<AnyObject> candidates =
        collectable(api, namespace).stream()
            .filter(it -> !Instant.parse(it.getMetadata().getCreationTimestamp()).isAfter(limit))
            .toList();
    List<AnyObject> users =
        USERS.stream().flatMap(kind -> StandInKinds.list(api, kind, namespace).stream()).toList();
    candidates.stream()
        .filter(object -> users.stream().noneMatch(user -> refersTo(user, object)))
        .forEach(api::delete);
  }

  public static List<AnyObject> collectable(ApiClient api, String namespace) {
    return Stream.of(Kinds.SECRETS, Kinds.CONFIG_MAPS)
        .flatMap(kind -> StandInKinds.list(api, kind, namespace).stream())
        .filter(Marks::isCollectable)
        .toList();
  }

  private static boolean refersTo(AnyObject user, AnyObject object) {
    String prefix = Marks.REFERENCE + object.getKind().toLowerCase(Locale.ROOT) + "-";
    return user.namespace().equals(object.namespace())
        && Maps.filterKeys(user.annotations(), key -> key.startsWith(prefix))
            .containsValue(object.name());
  }
}
