package dev.trowel.seed;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.Source;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Seed;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;

/** The kinds that the controller uses. */
final class GardenKinds {
  static final String FINALIZER = "gardener";

  static final ResourceKind<Seed> SEEDS = ResourceKind.of(Seed.class);
  static final ResourceKind<AnyObject> BUCKETS = ResourceKind.untyped(BackupBucket.class);
  static final ResourceKind<AnyObject> INSTALLATIONS =
      ResourceKind.untyped(ControllerInstallation.class);
  static final ResourceKind<AnyObject> SECRET_BINDINGS =
      ResourceKind.untyped(Shoot.GROUP, Shoot.VERSION, "SecretBinding", "secretbindings", true);

  @Group(Shoot.GROUP)
  @Version(Shoot.VERSION)
  abstract static class BackupBucket implements HasMetadata {}

  @Group(Shoot.GROUP)
  @Version(Shoot.VERSION)
  abstract static class ControllerInstallation implements HasMetadata {}

  private GardenKinds() {}

  /** Whether a Seed is on its way out, and no longer ours to hold. */
  static boolean isReleased(Seed seed) {
    return seed.isDeleting() && !seed.finalizers().contains(FINALIZER);
  }

  static ObjectNode ownerReference(Seed seed) {
    return Json.object()
        .put("apiVersion", SEEDS.apiVersion())
        .put("kind", SEEDS.kind())
        .put("name", seed.name())
        .put("uid", seed.uid());
  }

  /** The objects of a kind that a garden need not have. */
  static List<AnyObject> listIfServed(ApiClient api, Source<AnyObject> source) {
    try {
      return api.list(source).toList();
    } catch (KubernetesClientException e) {
      if (!ApiFailure.NOT_FOUND.is(e)) {
        throw e;
      }
      return List.of();
    }
  }
}
