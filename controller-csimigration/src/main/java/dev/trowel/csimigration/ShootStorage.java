package dev.trowel.csimigration;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.Source;
import dev.trowel.core.resource.AnyObject;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The requests to one shoot. */
record ShootStorage(ApiClient api) {
  private static final Source<AnyObject> NODES = Source.all(Node.class).untyped();
  private static final Source<AnyObject> CLASSES = Source.all(StorageClass.class).untyped();
  private static final Set<ApiFailure> STALE_LIST =
      Set.of(ApiFailure.EXPIRED, ApiFailure.CONFLICT, ApiFailure.NOT_FOUND);
  private static final int ATTEMPTS = 4;

  /** The first node whose kubelet is too old. The rest of the list is not fetched. */
  Optional<String> oldNode(String migrationVersion) {
    Predicate<AnyObject> isOld = node -> Stage.isOld(kubeletOf(node), migrationVersion);
    return withFreshList(() -> api.list(NODES).filter(isOld).map(AnyObject::name).findFirst());
  }

  private static String kubeletOf(AnyObject node) {
    return node.field(String.class, "status", "nodeInfo", "kubeletVersion").orElse("");
  }

  /**
   * Deletes the very classes that were listed as legacy, and never a successor of the same name.
   * Returns their names.
   */
  List<String> deleteLegacy(Map<String, String> provisioners) {
    Predicate<AnyObject> isLegacy =
        it -> it.field(String.class, "provisioner").orElse("").equals(provisioners.get(it.name()));
    return withFreshList(
        () -> {
          List<AnyObject> legacy = api.list(CLASSES).filter(isLegacy).toList();
          legacy.forEach(api::deleteUnchanged);
          return legacy.stream().map(AnyObject::name).toList();
        });
  }

  private static <T> T withFreshList(Supplier<T> work) {
    for (int attempt = 1; ; attempt++) {
      try {
        return work.get();
      } catch (KubernetesClientException e) {
        if (!STALE_LIST.contains(ApiFailure.of(e)) || attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }
}
