package dev.trowel.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.core.json.Json;
import org.junit.jupiter.api.Test;

class SpecFieldsTest {
  record BucketStatus(String account) {}

  @Test
  void anEntryHasTheProviderStatusOfItsBucket() {
    String entry =
        """
        {"spec": {"backupBucketProviderStatus": {"account": "a", "newer": 1}}}
        """;

    assertThat(Json.read(entry, BackupEntry.class).backupBucketProviderStatus(BucketStatus.class))
        .contains(new BucketStatus("a"));
  }

  @Test
  void aWorkersKeyIsDecoded() {
    String worker =
        """
        {"spec": {"sshPublicKey": "c3NoLXJzYQ=="}}
        """;

    assertThat(Json.read(worker, Worker.class).sshPublicKeyText()).contains("ssh-rsa");
  }
}
