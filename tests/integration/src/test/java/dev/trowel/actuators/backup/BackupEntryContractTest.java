package dev.trowel.actuators.backup;

import static java.util.stream.Collectors.toSet;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.kinds.BackupEntry;
import dev.trowel.kinds.BackupEntryController;
import dev.trowel.testkit.ActuatorContract;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class BackupEntryContractTest extends ActuatorContract<BackupEntry> {
  private final Set<String> backups = ConcurrentHashMap.newKeySet();

  @Test
  void survivesFaults() {
    sweepFaults();
  }

  @Override
  protected Class<BackupEntry> kind() {
    return BackupEntry.class;
  }

  @Override
  protected Controller controller() {
    return BackupEntryController.builder(
            "acme",
            BackupEntryActuator.deletingWith(
                (entry, context) -> backups.remove(entry.backupName())))
        .build();
  }

  @Override
  protected String spec() {
    return "{type: acme, bucketName: bucket}";
  }

  @Override
  protected void prepare(TestSeed seed) {
    seed.setCredentials(Map.of("key", "test-key"));
  }

  @Override
  protected void use(TestSeed seed, BackupEntry entry) {
    backups.add(entry.backupName());
  }

  /** Counts etcd's Secret too, which must not be lost, made twice or left behind either. */
  @Override
  protected Set<String> cloudResources(String namespace) {
    return Stream.concat(
            backups.stream().filter(name -> name.startsWith(namespace + "--")),
            ApiClient.of(LocalApiServer.shared().client())
                .get(Secret.class, new ObjectKey(namespace, "etcd-backup"))
                .map(secret -> "etcd-backup " + secret.getMetadata().getUid())
                .stream())
        .collect(toSet());
  }
}
