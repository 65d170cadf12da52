package dev.trowel.examples.local;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.ConditionStatus;
import dev.trowel.core.model.LastError;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.kinds.BackupBucket;
import dev.trowel.kinds.BackupEntry;
import dev.trowel.testkit.ActuatorContract;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.TestSeed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The contract that every provider should pass, and what is particular to this one. */
class LocalProviderTest extends ActuatorContract<Infrastructure> {
  private static final Map<String, String> CREDENTIALS =
      Map.of("account", "tenant", "token", "open-sesame");

  @TempDir Path directory;

  @Override
  protected Class<Infrastructure> kind() {
    return Infrastructure.class;
  }

  @Override
  protected Controller controller() {
    return LocalProvider.controller(new DirectoryCloud(directory));
  }

  @Override
  protected String spec() {
    return "{type: local, providerConfig: {cidr: 10.250.0.0/16, zones: [a, b]}}";
  }

  @Override
  protected void prepare(TestSeed seed) throws IOException {
    new DirectoryCloud(directory).openAccount("tenant", "open-sesame", 2);
    seed.setCredentials(CREDENTIALS);
  }

  @Override
  protected Set<String> cloudResources(String namespace) throws IOException {
    Set<String> resources = new HashSet<>();
    for (Path network : MoreFiles.listFiles(directory.resolve("tenant"))) {
      Path file = network.resolve("network.json");
      if (Files.exists(file) && Files.readString(file).contains('"' + namespace + '"')) {
        MoreFiles.listFiles(network)
            .forEach(part -> resources.add(directory.relativize(part).toString()));
      }
    }
    return resources;
  }

  @Test
  @Tag("slow")
  void survivesFaults() {
    sweepFaults();
  }

  @Test
  void theHealthCheckNoticesASubnetThatIsGone(TestSeed seed) throws IOException {
    Infrastructure infrastructure = created(seed);
    seed.start(
        LocalProvider.health(new DirectoryCloud(directory))
            .syncPeriod(Duration.ofMillis(200))
            .build());
    seed.await(
        infrastructure,
        "turn healthy",
        now -> now.conditions().stream().anyMatch(it -> it.status().equals(ConditionStatus.TRUE)));
    String network =
        infrastructure.providerStatus(InfrastructureStatus.class).orElseThrow().network();

    Files.delete(directory.resolve("tenant/" + network + "/b.subnet"));

    assertThat(
            seed.await(
                    infrastructure,
                    "turn unhealthy",
                    now -> now.conditions().get(0).status().equals(ConditionStatus.FALSE))
                .conditions()
                .get(0)
                .message())
        .isEqualTo("the network " + network + " has no subnet in b.");
  }

  @Test
  void aBucketAndItsEntryAreDirectoriesThatNoNameCanEscape(TestSeed seed) throws IOException {
    prepare(seed);
    DirectoryCloud cloud = new DirectoryCloud(directory);
    seed.start(LocalProvider.buckets(cloud), LocalProvider.entries(cloud));
    Path bucketDirectory = directory.resolve("tenant.buckets/" + seed.shootName());
    BackupBucket bucket =
        seed.awaitSucceeded(seed.create(BackupBucket.class, "type: local"), OperationType.CREATE);

    BackupEntry entry = seed.create(BackupEntry.class, "{type: local, bucketName: ../tenant}");
    assertThat(seed.awaitError(entry).codes()).containsExactly(ErrorCode.CONFIGURATION_PROBLEM);
    assertThat(directory.resolve("tenant").toFile().list()).containsExactly("account.json");

    seed.requestReconcile(entry, "bucketName: " + bucket.name());
    seed.awaitSucceeded(entry, OperationType.CREATE);
    assertThat(bucketDirectory.resolve(entry.name())).isDirectory();
    var etcdSecret = seed.client().secrets().inNamespace(seed.namespace()).withName("etcd-backup");
    assertThat(etcdSecret.get().getData()).containsOnlyKeys("account", "token", "bucketName");

    seed.deleteAndAwaitGone(entry);
    assertThat(etcdSecret.get()).isNull();
    assertThat(bucketDirectory).isEmptyDirectory();
    seed.deleteAndAwaitGone(bucket);
    assertThat(bucketDirectory).doesNotExist();
  }

  @Test
  void theSourceEntryOfAMoveTakesTheShootsBackupsOutOfTheOldBucket(TestSeed seed)
      throws IOException {
    prepare(seed);
    seed.install(BackupEntry.class);
    seed.start(LocalProvider.entries(new DirectoryCloud(directory)));
    String name = seed.namespace() + "--1234";
    Path oldBucket = directory.resolve("tenant.buckets/old");
    Files.writeString(Files.createDirectories(oldBucket.resolve(name)).resolve("snapshot"), "etcd");
    String manifest =
        """
        apiVersion: extensions.gardener.cloud/v1alpha1
        kind: BackupEntry
        metadata: {name: source-%s}
        spec: {type: local, region: r, bucketName: old, secretRef: {name: cloudprovider, namespace: %s}}
        """
            .formatted(name, seed.namespace());
    BackupEntry source =
        Json.read(
            ApiClient.of(seed.client())
                .send(
                    "POST",
                    ResourceKind.of(BackupEntry.class).path(""),
                    "application/yaml",
                    manifest),
            BackupEntry.class);

    seed.awaitSucceeded(source, OperationType.CREATE);
    assertThat(oldBucket.toFile().list()).containsExactly(name);
    assertThat(oldBucket.resolve(name + "/snapshot")).hasContent("etcd");

    seed.deleteAndAwaitGone(source);
    assertThat(oldBucket).isEmptyDirectory();
  }

  @Test
  void aZoneKeepsItsSubnetWhileOthersComeAndGo(TestSeed seed) throws IOException {
    Infrastructure infrastructure = created(seed);

    seed.requestReconcile(infrastructure, "providerConfig: {zones: [b, c, d]}");

    InfrastructureStatus status =
        seed.awaitSucceeded(infrastructure, OperationType.RECONCILE)
            .providerStatus(InfrastructureStatus.class)
            .orElseThrow();
    assertThat(status.subnets())
        .isEqualTo(Map.of("b", "10.250.32.0/19", "c", "10.250.0.0/19", "d", "10.250.64.0/19"));
    Path network = directory.resolve("tenant").resolve(status.network());
    assertThat(network.toFile().list())
        .containsExactlyInAnyOrder("network.json", "b.subnet", "c.subnet", "d.subnet");
    assertThat(network.resolve("b.subnet")).hasContent("10.250.32.0/19");
  }

  @Test
  void aSecondShootExceedsTheQuotaUntilTheFirstIsDeleted(TestSeed seed) throws IOException {
    Infrastructure first = created(seed);
    new DirectoryCloud(directory).openAccount("tenant", "open-sesame", 1);
    Gardenlet other = seed.anotherShoot();
    other.setCredentials(CREDENTIALS);

    Infrastructure second = other.create(Infrastructure.class, spec());

    assertThat(other.awaitError(second).codes()).containsExactly(ErrorCode.INFRA_QUOTA_EXCEEDED);
    seed.deleteAndAwaitGone(first);
    other.awaitSucceeded(second, OperationType.CREATE);
  }

  @ParameterizedTest
  @CsvSource({"tenant,wrong-token", "../tenant,open-sesame"})
  void wrongCredentialsAreUnauthenticated(String account, String token, TestSeed seed)
      throws IOException {
    Infrastructure infrastructure = created(seed);
    seed.setCredentials(Map.of("account", account, "token", token));

    seed.requestOperation(infrastructure, "reconcile");

    assertThat(seed.awaitError(infrastructure).codes())
        .containsExactly(ErrorCode.INFRA_UNAUTHENTICATED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "cidr: 10.251.0.0/16 | cidr cannot change; set it back to 10.250.0.0/16",
        "cidr: 10.250.0.1/16 | as 10.250.0.0/16 does",
        "cidr: 300.0.0.0/8 | must be a range",
        "cidr: 10.250.0.0/26 | is too small",
        "zones: [] | zones: Required value",
        "zones: [a, a] | zones[1]: Duplicate value",
        "zones: [../a] | zones[0]: Invalid value",
        "zones: [a, b, c, d, e, f, g, h, i] | Too many: 9",
        "zone: a | spec.providerConfig.zone: unknown field"
      })
  void aBadConfigIsRefusedAndChangesNothing(String change, String message, TestSeed seed)
      throws IOException {
    Infrastructure infrastructure = created(seed);
    Set<String> before = cloudResources(seed.namespace());

    seed.requestReconcile(infrastructure, "providerConfig: {" + change + "}");

    LastError error = seed.awaitError(infrastructure);
    assertThat(error.description()).contains(message);
    assertThat(error.codes()).containsExactly(ErrorCode.CONFIGURATION_PROBLEM);
    assertThat(cloudResources(seed.namespace())).isEqualTo(before);
  }

  private Infrastructure created(TestSeed seed) throws IOException {
    prepare(seed);
    seed.start(controller());
    return seed.awaitSucceeded(seed.create(Infrastructure.class, spec()), OperationType.CREATE);
  }
}
