package dev.trowel.examples.aws;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.webhook.Ensurer;
import dev.trowel.webhook.EnsurerContext;

/** The volumes of each shoot's etcd on an AWS seed. The chart brings their StorageClass. */
final class EtcdStorage implements Ensurer {
  @Override
  public void etcd(ObjectNode etcd, EnsurerContext<ObjectNode> context) {
    ObjectNode spec = etcd.withObjectProperty("spec");
    if (context.old().isEmpty()) {
      boolean main = etcd.at("/metadata/name").asText().equals("etcd-main");
      spec.put("storageClass", main ? "gardener.cloud-fast" : "");
      spec.put("storageCapacity", main ? "25Gi" : "10Gi");
    } else if (context.old().get().path("spec").hasNonNull("storageClass")) {
      // The gardenlet's writes lack the class, and etcd-druid lets nobody add, change or remove it.
      spec.set("storageClass", context.old().get().at("/spec/storageClass"));
    }
  }
}
