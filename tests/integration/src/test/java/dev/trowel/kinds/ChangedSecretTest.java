package dev.trowel.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.internal.shared.secret.ProtectedSecret;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.OperationType;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of the finalizer on a Secret when {@code spec.secretRef} names another. */
@WithSeed
class ChangedSecretTest {
  private static final String FIRST = "cloudprovider";
  private static final String FINALIZER = "extensions.gardener.cloud/backupentry";

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theOldSecretIsReleasedByTheLastObjectToLeaveIt(boolean buckets, TestSeed seed) {
    Sample<?> kind = buckets ? Sample.BUCKET : Sample.ENTRY;
    kind.start(seed);
    createSecret(seed, seed.namespace(), "second");
    ExtensionResource<?, ?> one = kind.created(seed);
    Gardenlet shoot = seed.anotherShoot();
    ExtensionResource<?, ?> other =
        shoot.awaitSucceeded(
            shoot.create(
                kind.type(),
                "{type: acme, bucketName: b, secretRef: {namespace: %s}}"
                    .formatted(seed.namespace())),
            OperationType.CREATE);

    switchTo(seed, one, "second");
    assertThat(protectedSecrets(seed)).containsExactly(FIRST, "second");

    switchTo(shoot, other, "second");
    assertThat(protectedSecrets(seed)).containsExactly("second");
  }

  @ParameterizedTest
  @ValueSource(strings = {"delete", "migrate"})
  void anObjectThatLeavesBeforeItsNextReconcileReleasesTheOldSecret(String how, TestSeed seed) {
    Sample.ENTRY.start(seed);
    BackupEntry entry = Sample.ENTRY.created(seed);
    seed.patch(entry, "spec: {secretRef: {name: absent}}");

    if (how.equals("delete")) {
      seed.deleteAndAwaitGone(entry);
    } else {
      seed.requestOperation(entry, "migrate");
      seed.awaitReleased(entry);
    }

    assertThat(protectedSecrets(seed)).isEmpty();
  }

  @Test
  void aSecretThatAPredecessorProtectedIsReleasedToo(TestSeed seed) {
    createSecret(seed, seed.namespace(), "second");
    Sample.ENTRY.start(seed);
    BackupEntry entry = Sample.ENTRY.created(seed);
    seed.stop();
    seed.patch(entry, "metadata: {annotations: {trowel.dev/protected-secret: null}}");

    Recorder<BackupEntry> successor = Sample.ENTRY.start(seed);
    seed.await(entry, "name its Secret", now -> ProtectedSecret.notedOn(now).isPresent());
    assertThat(successor.calls).isEmpty();
    switchTo(seed, entry, "second");

    assertThat(protectedSecrets(seed)).containsExactly("second");
  }

  /**
   * A crash at a read leaves what a crash after the write before it leaves. The reference changes
   * once more while the controller is down, so only what it has stored can name the second Secret.
   */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  @Tag("slow")
  void aCrashAfterAnyWriteOfTheChangeLeavesNoFinalizerBehind(int write, TestSeed seed) {
    createSecret(seed, seed.namespace(), "second");
    createSecret(seed, seed.namespace(), "third");
    Sample.ENTRY.start(seed);
    BackupEntry entry = Sample.ENTRY.created(seed);
    seed.faults().injectAt(write, Fault.STOP_AFTER, ApiRequest::isWrite);
    seed.requestReconcile(entry, "secretRef: {name: second}");
    await().pollInterval(Duration.ofMillis(15)).until(seed.faults()::isStopped);
    seed.stop();
    seed.faults().heal();

    seed.requestReconcile(entry, "secretRef: {name: third}");
    Sample.ENTRY.start(seed);

    seed.awaitSucceeded(entry, OperationType.RECONCILE);
    assertThat(protectedSecrets(seed)).containsExactly("third");
  }

  /** What a release has stored must open in every later one. Add samples; never change one. */
  @Test
  void theSecretInAnAnnotationOfTheFirstFormatIsReleased(TestSeed seed) throws IOException {
    createSecret(seed, "default", "stored", FINALIZER);
    BackupEntry entry = Sample.ENTRY.create(seed);
    try (InputStream sample = getClass().getResourceAsStream("/stored/backup-annotations-1.json")) {
      seed.patch(entry, new String(sample.readAllBytes(), UTF_8));
    }

    Sample.ENTRY.start(seed);

    assertThat(seed.awaitSucceeded(entry, OperationType.CREATE).annotations())
        .containsEntry("trowel.dev/protected-secret", seed.namespace() + "/" + FIRST);
    var stored = seed.client().secrets().inNamespace("default").withName("stored");
    assertThat(stored.get().getFinalizers()).isEmpty();
    stored.delete();
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "/name", "default/", "a/b/c", "../..", "a b/c%"})
  void anAnnotationThatNamesNoSecretIsReplaced(String value, TestSeed seed) {
    BackupEntry entry = Sample.ENTRY.create(seed);
    seed.patch(entry, "metadata: {annotations: {trowel.dev/protected-secret: '" + value + "'}}");

    Sample.ENTRY.start(seed);

    assertThat(seed.awaitSucceeded(entry, OperationType.CREATE).annotations())
        .containsEntry("trowel.dev/protected-secret", seed.namespace() + "/" + FIRST);
  }

  private static void switchTo(Gardenlet shoot, ExtensionResource<?, ?> object, String secret) {
    shoot.requestReconcile(object, "secretRef: {name: " + secret + "}");
    shoot.awaitSucceeded(object, OperationType.RECONCILE);
  }

  private static void createSecret(
      TestSeed seed, String namespace, String name, String... finalizers) {
    seed.client()
        .resource(
            new SecretBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName(name)
                .withFinalizers(finalizers)
                .endMetadata()
                .build())
        .create();
  }

  private static List<String> protectedSecrets(TestSeed seed) {
    return seed.client().secrets().inNamespace(seed.namespace()).list().getItems().stream()
        .filter(secret -> !secret.getFinalizers().isEmpty())
        .map(secret -> secret.getMetadata().getName())
        .toList();
  }
}
