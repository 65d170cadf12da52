package dev.trowel.kinds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.json.Json;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.metadata.Finalizers;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@WithSeed
class BackupTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSharedSecretIsProtectedUntilItsLastObjectGoes(boolean buckets, TestSeed seed) {
    Sample<?> kind = buckets ? Sample.BUCKET : Sample.ENTRY;
    kind.start(seed);
    ExtensionResource<?, ?> first = kind.created(seed);
    Gardenlet other = seed.anotherShoot();
    ExtensionResource<?, ?> second = sharing(kind, other, seed);
    assertThat(secret(seed).getFinalizers()).isEqualTo(first.finalizers());

    seed.deleteAndAwaitGone(first);
    assertThat(secret(seed).getFinalizers()).isEqualTo(first.finalizers());

    other.deleteAndAwaitGone(second);
    assertThat(secret(seed).getFinalizers()).isEmpty();
  }

  @Test
  void objectsThatGoTogetherDoNotLeaveTheSecretToEachOther(TestSeed seed) {
    Recorder<BackupEntry> actuator = Sample.ENTRY.start(seed);
    CountDownLatch both = new CountDownLatch(2);
    actuator.on(
        "delete",
        (entry, context) -> {
          both.countDown();
          both.await();
        });
    Gardenlet other = seed.anotherShoot();
    List<BackupEntry> entries =
        List.of(Sample.ENTRY.created(seed), sharing(Sample.ENTRY, other, seed));

    entries.forEach(seed::delete);

    entries.forEach(seed::awaitGone);
    assertThat(secret(seed).getFinalizers()).isEmpty();
  }

  @Test
  void anObjectThatComesWhileTheSecretIsReleasedKeepsItProtected(TestSeed seed) {
    Sample.ENTRY.start(seed);
    BackupEntry first = Sample.ENTRY.created(seed);
    seed.faults()
        .beforeNext(
            request -> request.isWrite() && request.path().contains("/secrets/"),
            () -> sharing(Sample.ENTRY, seed.anotherShoot(), seed));

    seed.deleteAndAwaitGone(first);

    assertThat(secret(seed).getFinalizers()).isEqualTo(first.finalizers());
  }

  @Test
  void aMigrationReleasesTheSecretBeforeTheEntry(TestSeed seed) {
    Sample.ENTRY.start(seed);
    BackupEntry entry = Sample.ENTRY.created(seed);

    seed.requestOperation(entry, "migrate");

    seed.await(entry, "lose its finalizer", now -> now.finalizers().isEmpty());
    assertThat(secret(seed).getFinalizers()).isEmpty();
  }

  @Test
  void withoutItsSecretABucketStaysProcessingAndIsRetried(TestSeed seed) {
    Recorder<BackupBucket> actuator = new Recorder<>();
    seed.start(BackupBucketController.builder("acme", actuator).build());
    seed.client().resource(secret(seed)).delete();

    BackupBucket bucket = Sample.BUCKET.create(seed);

    await()
        .until(
            () ->
                seed.requests().stream()
                        .filter(request -> request.path().contains("/secrets/"))
                        .count()
                    > 2);
    assertThat(seed.get(bucket).lastOperation().orElseThrow().state())
        .isEqualTo(OperationState.PROCESSING);
    assertThat(actuator.calls).isEmpty();
    seed.setCredentials(Map.of());
    seed.awaitSucceeded(bucket, OperationType.CREATE);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void withoutItsSecretOnlyABucketIsHandedToTheActuatorForDeletion(boolean buckets, TestSeed seed) {
    Sample<?> kind = buckets ? Sample.BUCKET : Sample.ENTRY;
    Recorder<?> actuator = kind.start(seed);
    ExtensionResource<?, ?> object = kind.created(seed);
    seed.client()
        .resource(
            Finalizers.remove(seed.client(), secret(seed), object.finalizers().get(0))
                .orElseThrow())
        .delete();

    seed.deleteAndAwaitGone(object);

    assertThat(actuator.calls.contains("delete")).isEqualTo(buckets);
  }

  @Test
  void aCrashAfterTheSecretIsReleasedRepeatsNoDeletionThatWouldNeedIt(TestSeed seed) {
    Sample.BUCKET.start(seed);
    BackupBucket bucket = Sample.BUCKET.created(seed);
    seed.client().resource(secret(seed)).delete();
    seed.faults()
        .injectAt(
            1,
            Fault.STOP_AFTER,
            request -> request.isWrite() && request.path().contains("/secrets/"));
    seed.delete(bucket);
    await().until(seed.faults()::isStopped);
    seed.stop();
    seed.faults().heal();

    Recorder<BackupBucket> next = Sample.BUCKET.start(seed);

    seed.awaitGone(bucket);
    assertThat(next.calls).isEmpty();
  }

  @Test
  void aBucketIgnoresAMigrationAndNamesItsGeneratedSecret(TestSeed seed) {
    Recorder<BackupBucket> actuator = Sample.BUCKET.start(seed);
    actuator.on(
        "reconcile",
        (bucket, context) ->
            context.set(BackupBucket.GENERATED_SECRET_REF, bucket.generatedSecretKey()));
    BackupBucket bucket = Sample.BUCKET.created(seed);
    assertThat(bucket.status().generatedSecretRef())
        .isEqualTo(new ObjectKey("garden", "generated-bucket-" + bucket.name()));

    seed.patch(
        bucket,
        "metadata: {annotations: {gardener.cloud/operation: migrate,"
            + " backupbucket.extensions.gardener.cloud/generated-secret-namespace: own}}");

    BackupBucket after = seed.awaitSucceeded(bucket, OperationType.MIGRATE);
    assertThat(after.status().generatedSecretRef().namespace()).isEqualTo("own");
    assertThat(Annotations.operation(after)).contains("migrate");
    seed.deleteAndAwaitGone(bucket);
    assertThat(actuator.calls).containsOnly("reconcile", "delete");
    assertThat(seed.requests()).noneMatch(request -> request.path().contains("/clusters"));
  }

  @Test
  void whereTheAnnotationIsIgnoredAChangeOfItsNamespaceReconcilesAnEntry(TestSeed seed) {
    Recorder<BackupEntry> actuator = new Recorder<>();
    seed.start(Sample.ENTRY.with(actuator).ignoreOperationAnnotation(true).build());
    ApiClient api = ApiClient.of(seed.client());
    String body =
"""
{apiVersion: extensions.gardener.cloud/v1alpha1, kind: BackupEntry, metadata: {name: source-%s--1234},
 spec: {type: acme, region: r, bucketName: b, secretRef: {name: cloudprovider, namespace: %1$s}}}
"""
            .formatted(seed.namespace());
    BackupEntry entry =
        Json.read(
            api.send("POST", ResourceKind.of(BackupEntry.class).path(""), "application/yaml", body),
            BackupEntry.class);
    seed.awaitSucceeded(entry, OperationType.CREATE);

    Annotations.set(
        seed.client(),
        seed.client().namespaces().withName(seed.namespace()).get(),
        "shoot.gardener.cloud/uid",
        "1234");

    seed.awaitSucceeded(entry, OperationType.RECONCILE);
    seed.deleteAndAwaitGone(entry);
  }

  private static <R extends ExtensionResource<?, ?>> R sharing(
      Sample<R> kind, Gardenlet shoot, Gardenlet owner) {
    return shoot.awaitSucceeded(
        shoot.create(
            kind.type(),
            "{type: acme, bucketName: b, secretRef: {namespace: %s}}".formatted(owner.namespace())),
        OperationType.CREATE);
  }

  private static Secret secret(TestSeed seed) {
    return seed.client().secrets().inNamespace(seed.namespace()).withName("cloudprovider").get();
  }
}
