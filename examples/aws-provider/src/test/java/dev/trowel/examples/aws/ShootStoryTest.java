package dev.trowel.examples.aws;

import static dev.trowel.core.model.OperationType.CREATE;
import static dev.trowel.core.model.OperationType.RECONCILE;
import static dev.trowel.core.model.OperationType.RESTORE;
import static dev.trowel.examples.aws.Samples.ZONE_A;
import static dev.trowel.examples.aws.Samples.ZONE_B;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.model.ConditionStatus;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.kinds.BackupBucket;
import dev.trowel.kinds.BackupEntry;
import dev.trowel.kinds.Bastion;
import dev.trowel.kinds.ControlPlane;
import dev.trowel.kinds.DNSRecord;
import dev.trowel.kinds.Worker;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.Handover;
import dev.trowel.testkit.MachineCloud;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One shoot's life with all controllers, under the chart's roles, beside another shoot. */
@Tag("slow")
@WithSeed
class ShootStoryTest {
  /** Launches what a MachineClass describes, so the simulator checks its subnet and group. */
  private static final class Driver implements MachineCloud {
    private final Map<String, String> instances = new ConcurrentHashMap<>();

    @Override
    public String create(String namespace, String machine, JsonNode machineClass, byte[] userData) {
      JsonNode spec = machineClass.path("providerSpec");
      return instances.computeIfAbsent(
          machine,
          name ->
              Moto.EC2
                  .get()
                  .runInstances(
                      r ->
                          r.minCount(1)
                              .maxCount(1)
                              .imageId(spec.path("ami").asText())
                              .instanceType(spec.path("machineType").asText())
                              .keyName(spec.path("keyName").asText())
                              .iamInstanceProfile(
                                  profile -> profile.name(spec.at("/iam/name").asText()))
                              .subnetId(spec.at("/networkInterfaces/0/subnetID").asText())
                              .securityGroupIds(
                                  spec.at("/networkInterfaces/0/securityGroupIDs/0").asText()))
                  .instances()
                  .get(0)
                  .instanceId());
    }

    @Override
    public void delete(String namespace, String machine) {
      Optional.ofNullable(instances.remove(machine))
          .ifPresent(id -> Moto.EC2.get().terminateInstances(r -> r.instanceIds(id)));
    }

    List<String> running() {
      return Moto.instances().stream()
          .filter(it -> instances.containsValue(it.instanceId()))
          .map(it -> it.placement().availabilityZone() + " " + it.imageId())
          .toList();
    }
  }

  private final Driver driver = new Driver();

  @Test
  void aShootLivesMovesAndLeavesNothing(TestSeed seed) throws Exception {
    String zone = Moto.createZone("story.example.com");
    seed.restrictTo(Samples.chart());
    Samples.prepare(seed);
    seed.updateShoot("spec: {networking: {providerConfig: {overlay: {enabled: false}}}}");
    seed.shoot();
    seed.resourceManager();
    seed.machineManager().setCloud(driver);
    seed.scaleMachineManager(1);
    start(seed);
    BackupBucket bucket = created(seed, BackupBucket.class, "{type: aws, region: eu-west-1}");
    String entrySpec = "{type: aws, region: eu-west-1, bucketName: %s}".formatted(bucket.name());

    Gardenlet bystander = seed.anotherShoot();
    Samples.prepare(bystander);
    created(bystander, Infrastructure.class, Samples.infrastructure(ZONE_A));
    created(bystander, Bastion.class, Samples.BASTION);
    created(
        bystander, DNSRecord.class, Samples.record("other.story.example.com", "A", "192.0.2.2"));
    Moto.store(bucket.name(), created(bystander, BackupEntry.class, entrySpec).name() + "/full");
    List<Object> before =
        List.of(Moto.everything(), Moto.records(zone), Moto.objects(bucket.name(), ""));

    // Create
    Infrastructure infra = created(seed, Infrastructure.class, Samples.infrastructure(ZONE_A));
    DNSRecord record =
        created(
            seed,
            DNSRecord.class,
            Samples.record("api.story.example.com", "CNAME", "lb.example.com"));
    BackupEntry entry = created(seed, BackupEntry.class, entrySpec);
    ControlPlane plane = created(seed, ControlPlane.class, Samples.controlPlane(statusOf(infra)));
    Worker worker =
        created(seed, Worker.class, Samples.worker(statusOf(infra), "1.0.0", "eu-west-1a", ""));
    Bastion bastion = created(seed, Bastion.class, Samples.BASTION);
    Moto.store(bucket.name(), entry.name() + "/full");
    assertThat(driver.running())
        .containsExactly("eu-west-1a ami-00000001", "eu-west-1a ami-00000001");
    assertThat(replicas(seed))
        .containsOnlyKeys(
            "cloud-controller-manager",
            "csi-driver-controller",
            "csi-snapshot-controller",
            "aws-custom-route-controller")
        .doesNotContainValue(0);
    assertThat(seed.resourceManager().objectsInShoot())
        .map(it -> it.getKind() + " " + it.name())
        .contains("StorageClass default", "DaemonSet csi-driver-node", "CSIDriver ebs.csi.aws.com");
    assertThat(
            seed.client()
                .secrets()
                .inNamespace(seed.namespace())
                .withName("etcd-backup")
                .require()
                .getData())
        .containsKeys("region", "bucketName", "accessKeyID");
    assertThat(Moto.instances())
        .filteredOn(it -> bastion.status().ingress().ip().equals(it.publicIpAddress()))
        .map(it -> it.instanceTypeAsString() + " " + it.imageId())
        .containsExactly("t3.nano ami-00000002");
    seed.deleteAndAwaitGone(bastion);

    // A new zone
    infra = reconciled(seed, infra, Samples.infrastructure(ZONE_A, ZONE_B));
    reconciled(
        seed, worker, Samples.worker(statusOf(infra), "1.0.0", "eu-west-1a, eu-west-1b", ""));
    assertThat(infra.status().egressCIDRs()).hasSize(2);
    assertThat(driver.running()).contains("eu-west-1b ami-00000001");

    // A roll
    reconciled(
        seed, worker, Samples.worker(statusOf(infra), "2.0.0", "eu-west-1a, eu-west-1b", ""));
    assertThat(driver.running()).isNotEmpty().allMatch(it -> it.endsWith("ami-00000002"));

    // Hibernation. A new start sees the Cluster as it is now.
    seed.hibernate();
    start(seed);
    reconciled(seed, worker, "{}");
    reconciled(seed, plane, "{}");
    assertThat(driver.running()).isEmpty();
    assertThat(replicas(seed).values()).containsExactly(0, 0, 0, 0);
    seed.wakeUp();
    start(seed);
    reconciled(seed, plane, "{}");
    reconciled(seed, worker, "{}");
    assertThat(driver.running())
        .containsExactlyInAnyOrder("eu-west-1a ami-00000002", "eu-west-1b ami-00000002");

    // A move
    Set<String> resources = Moto.ids(Moto.everything());
    List<Handover<? extends ExtensionResource<?, ?>>> handovers =
        List.of(
            seed.migrate(worker),
            seed.migrate(plane),
            seed.migrate(entry),
            seed.migrate(record),
            seed.migrate(infra));
    start(seed);
    List<ExtensionResource<?, ?>> restored = new ArrayList<>();
    for (Handover<? extends ExtensionResource<?, ?>> handover : Lists.reverse(handovers)) {
      restored.add(0, seed.awaitSucceeded(seed.restore(handover), RESTORE));
    }
    assertThat(Moto.ids(Moto.everything())).isEqualTo(resources);
    for (ExtensionResource<?, ?> checked : restored.subList(0, 2)) {
      seed.await(
          checked,
          "get healthy",
          now ->
              !now.conditions().isEmpty()
                  && now.conditions().stream()
                      .allMatch(it -> it.status().equals(ConditionStatus.TRUE)));
    }

    // Deletion
    restored.forEach(seed::deleteAndAwaitGone);
    assertThat(List.of(Moto.everything(), Moto.records(zone), Moto.objects(bucket.name(), "")))
        .isEqualTo(before);
    assertThat(seed.resourceManager().objectsInSeed()).isEmpty();
  }

  private static void start(TestSeed seed) {
    seed.stop();
    seed.start(AwsProvider.controllers(Moto.aws()).toArray(Controller[]::new));
  }

  private static <R extends ExtensionResource<?, ?>> R created(
      Gardenlet shoot, Class<R> kind, String spec) {
    return shoot.awaitSucceeded(shoot.create(kind, spec), CREATE);
  }

  private static <R extends ExtensionResource<?, ?>> R reconciled(
      TestSeed seed, R resource, String spec) {
    seed.requestReconcile(resource, spec);
    return seed.awaitSucceeded(resource, RECONCILE);
  }

  private static JsonNode statusOf(Infrastructure infra) {
    return infra.providerStatus(JsonNode.class).orElseThrow();
  }

  private static Map<String, Integer> replicas(TestSeed seed) {
    return seed.resourceManager().objectsInSeed().stream()
        .filter(it -> it.getKind().equals("Deployment"))
        .collect(
            toMap(
                AnyObject::name, it -> it.field(Integer.class, "spec", "replicas").orElseThrow()));
  }
}
