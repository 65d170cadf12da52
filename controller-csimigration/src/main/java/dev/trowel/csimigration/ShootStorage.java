package dev.trowel.csimigration;

import dev.trowel.core.internal.client.AnyObject;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.ResourceKind;
import dev.trowel.core.internal.client.Writer;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The requests to one shoot. */
record ShootStorage(Api api) {
  private static final ResourceKind<AnyObject> NODES =
      ResourceKind.untyped(io.fabric8.kubernetes.api.model.Node.class);
  private static final ResourceKind<AnyObject> CLASSES = ResourceKind.untyped(StorageClass.class);
  private static final int ATTEMPTS = 4;

  /** The first node whose kubelet is too old. The rest of the list is not fetched. */
  Optional<String> oldNode(String migrationVersion) {
    return startingOverOn(
        410,
        () ->
            api.list(NODES, "", "")
                .filter(
                    node ->
                        Stage.isOld(
                            node.field(String.class, "status", "nodeInfo", "kubeletVersion")
                                .orElse(""),
                            migrationVersion))
                .map(AnyObject::name)
                .findFirst());
  }

  /**
   * Deletes the very classes that were listed as legacy, and never a successor of the same name.
   * Returns their names.
   */
  List<String> deleteLegacy(Map<String, String> provisioners, Runnable beforeEach) {
    return startingOverOn(
        409,
        () -> {
          List<AnyObject> legacy =
              api.list(CLASSES, "", "")
                  .filter(
                      each ->
                          each.field(String.class, "provisioner")
                              .orElse("")
                              .equals(provisioners.get(each.name())))
                  .toList();
          for (AnyObject each : legacy) {
            beforeEach.run();
            api.deleteIfPresent(CLASSES, each, Writer.Guard.IDENTITY);
          }
          return legacy.stream().map(AnyObject::name).toList();
        });
  }

  private static <T> T startingOverOn(int code, Supplier<T> work) {
    for (int attempt = 1; ; attempt++) {
      try {
        return work.get();
      } catch (KubernetesClientException e) {
        if (e.getCode() != code || attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }
}
