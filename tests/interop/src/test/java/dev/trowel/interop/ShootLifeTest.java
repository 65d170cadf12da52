package dev.trowel.interop;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.trowel.core.SecretData;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.interop.landscape.Access;
import dev.trowel.interop.landscape.Daemon;
import dev.trowel.interop.landscape.Kind;
import dev.trowel.interop.landscape.SeedNetwork;
import dev.trowel.interop.landscape.Server;
import dev.trowel.interop.landscape.Waiting;
import dev.trowel.interop.landscape.Workspace;
import java.security.cert.Certificate;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** One Shoot from its creation to its deletion, with each extension kind served by an example. */
class ShootLifeTest {
  private static final List<String> OUR_DEPLOYMENTS =
      List.of("cloud-controller-manager", "descheduler");

  private final ShootStory story = new ShootStory("life", "dev");
  private final Cloud cloud = story.cloud;
  private final Authorities authorities = new Authorities(story);
  private final Map<String, Certificate> signers = new HashMap<>();

  @Test
  void aShootLivesItsWholeLife() {
    try (story) {
      story.step("create", this::create);
      story.step("add the descheduler", this::addDescheduler);
      story.step("reconcile", this::reconcile);
      story.step("scale up", this::scaleUp);
      story.step("replace a pool", this::replacePool);
      story.step("hibernate", this::hibernate);
      story.step("wake up", this::wakeUp);
      story.step("start to rotate the CA", this::startRotation);
      story.step("complete the rotation", this::completeRotation);
      story.step("migrate", this::migrate);
      story.step("delete", this::delete);
    }
  }

  private void create() {
    story.create(SeedNetwork.NORTH);
    story.awaitSucceeded("Create");

    assertThat(cloud.networks().values()).singleElement().asString().contains(story.namespace);
    assertRunsOn(SeedNetwork.NORTH);
    assertNodes("first", 1);
    assertThat(cloud.userDataOf(cloud.vms().get(0)))
        .contains("systemctl enable --now containerd.service", "gardener-node-init");
    assertThat(story.inSeed(Kind.DEPLOYMENT, "kube-controller-manager").json().toString())
        .as("what the provider's webhook has added")
        .contains("--configure-cloud-routes=false");
    try (Server shoot = story.connect()) {
      assertThat(shoot.find(Kind.STORAGE_CLASS, "", "default")).isPresent();
      assertThat(shoot.list(Kind.DAEMON_SET.in("kube-system")))
          .anyMatch(it -> it.name().contains("pod-network"));
    }
  }

  private void addDescheduler() {
    story.edit(spec -> spec.withArrayProperty("extensions").addObject().put("type", "descheduler"));
    story.awaitSucceeded("Reconcile");

    awaitReplicas(1);
    String token =
        SecretData.of(story.inSeed(Kind.SECRET, "shoot-access-descheduler")).text("token");
    Access access = Access.in(Workspace.kubeconfig(story.namespace)).withToken(token);
    try (Server descheduler = new Server(access.writeTo(Workspace.kubeconfig("descheduler")))) {
      assertThat(descheduler.list(Kind.POD.all())).isNotEmpty();
      assertThatThrownBy(() -> descheduler.list(Kind.SECRET.all()))
          .hasMessageContaining("forbidden");
    }
    story.awaitHealthy();
  }

  private void reconcile() {
    Map<String, Long> generations = ourGenerations();
    String reconciled = Server.text(worker(), "/status/lastOperation/lastUpdateTime");
    // A new gardenlet saves the ShootState at once. The migration will find today's CAs in it.
    Daemon.gardenlet("north").whileStopped(() -> story.operate("reconcile"));
    story.awaitSucceeded("Reconcile");

    story.await(
        "the ShootState is saved",
        () ->
            assertThat(
                    story
                        .garden
                        .get(Kind.SHOOT_STATE, ShootStory.PROJECT, "life")
                        .json()
                        .findValuesAsText("name"))
                .containsAll(Authorities.SERVERS.keySet()));
    assertThat(Server.text(worker(), "/status/lastOperation/lastUpdateTime"))
        .isNotEqualTo(reconciled);
    assertThat(ourGenerations()).isEqualTo(generations);
  }

  private void scaleUp() {
    List<String> before = cloud.vms();
    cloud.withholdingNodes(
        () -> {
          story.edit(spec -> firstPool(spec).put("minimum", 2).put("maximum", 2));
          awaitMachinesWithVms(2);
          assertThat(ShootStory.operationOf(worker()))
              .as("the Worker, while its new machine has no Node")
              .isEqualTo("Reconcile Processing");
        });
    story.awaitSucceeded("Reconcile");

    assertNodes("first", 2);
    assertThat(cloud.vms()).containsAll(before);
  }

  private void replacePool() {
    cloud.withholdingNodes(
        () -> {
          story.edit(
              spec -> firstPool(spec).put("name", "second").put("minimum", 1).put("maximum", 1));
          awaitMachinesWithVms(3);
          assertThat(story.allInSeed(Kind.MACHINE_DEPLOYMENT))
              .as("the deployments, while the new pool has no Node")
              .hasSize(2)
              .noneMatch(AnyObject::isDeleting);
        });
    story.awaitSucceeded("Reconcile");

    assertNodes("second", 1);
    assertThat(story.allInSeed(Kind.MACHINE_DEPLOYMENT)).hasSize(1);
  }

  private void hibernate() {
    story.edit(spec -> spec.putObject("hibernation").put("enabled", true));
    story.awaitSucceeded("Reconcile");

    assertThat(cloud.vms()).isEmpty();
    assertThat(cloud.networks()).hasSize(1);
    awaitReplicas(0);
  }

  private void wakeUp() {
    story.edit(spec -> spec.putObject("hibernation").put("enabled", false));
    story.awaitSucceeded("Reconcile");

    assertRunsOn(SeedNetwork.NORTH);
    assertNodes("second", 1);
    awaitReplicas(1);
  }

  private void startRotation() {
    List<String> oldVms = cloud.vms();
    Map<String, Set<Certificate>> old = Maps.toMap(Authorities.SERVERS.keySet(), authorities::kept);

    story.operate("rotate-ca-start");
    awaitRotation("Prepared");

    old.forEach(
        (ca, before) -> {
          assertThat(authorities.trusted(ca))
              .as("the bundle of %s", ca)
              .hasSize(2)
              .containsAll(before);
          signers.put(
              ca, Iterables.getOnlyElement(Sets.difference(authorities.trusted(ca), before)));
        });
    story.await(
        "the old VM is gone", () -> assertThat(cloud.vms()).doesNotContainAnyElementsOf(oldVms));
    awaitNodes("second", 1);
  }

  private void completeRotation() {
    story.operate("rotate-ca-complete");
    awaitRotation("Completed");

    signers.forEach(authorities::assertSole);
  }

  private void migrate() {
    List<String> vms = cloud.vms();
    Map<String, String> networks = cloud.networks();
    Server north = story.seed();
    giveTheMachineAnEarlierClass();

    story.moveTo(SeedNetwork.SOUTH);
    story.awaitSucceeded("Restore");

    assertThat(cloud.vms()).isEqualTo(vms);
    assertThat(cloud.networks()).isEqualTo(networks);
    assertThat(north.find(Kind.NAMESPACE, "", story.namespace)).isEmpty();
    assertRunsOn(SeedNetwork.SOUTH);
    assertNodes("second", 1);
    awaitReplicas(1);
    signers.forEach(authorities::assertSole);
    story.awaitHealthy();
  }

  private void delete() {
    story.delete();
    story.awaitGone();

    assertThat(cloud.vms()).isEmpty();
    assertThat(cloud.networks()).isEmpty();
    assertThat(cloud.dnsRecords()).isEmpty();
    awaitBriefly("the backups are gone", () -> assertThat(cloud.bucketsWithBackups()).isEmpty());
  }

  /**
   * Leaves the Machine as an update in place does, with a class that the Worker's spec no longer
   * yields. The gardenlet carries no class to the new seed.
   */
  private void giveTheMachineAnEarlierClass() {
    AnyObject machine = Iterables.getOnlyElement(story.allInSeed(Kind.MACHINE));
    ObjectNode copy =
        story.inSeed(Kind.MACHINE_CLASS, Server.text(machine, "/spec/class/name")).json();
    copy.withObjectProperty("metadata").retain("labels", "annotations").put("name", "earlier");
    story.seed().api().create(Kind.MACHINE_CLASS.resource, story.namespace, copy);
    story.seed().patch(machine, "spec: {class: {name: earlier}}");
  }

  private void assertRunsOn(SeedNetwork seed) {
    String bucket = story.garden.get(Kind.SEED, "", seed.name()).uid();
    assertThat(cloud.dnsRecords()).isEqualTo(cloud.dnsRecordsFor(seed));
    assertThat(SecretData.of(story.inSeed(Kind.SECRET, "etcd-backup")).text("bucketName"))
        .isEqualTo(bucket);
    assertThat(cloud.bucketsWithBackups()).containsExactly(bucket);
  }

  /** Checks that the shoot has only these Nodes, each with its running Machine and its VM. */
  private void assertNodes(String pool, int count) {
    try (Server shoot = story.connect()) {
      List<AnyObject> nodes = shoot.list(Kind.NODE.all());
      assertThat(nodes).hasSize(count).allMatch(node -> node.name().contains("-" + pool + "-"));
      assertThat(nodes).map(AnyObject::name).containsExactlyInAnyOrderElementsOf(cloud.vms());
    }
    assertThat(story.allInSeed(Kind.MACHINE))
        .map(machine -> Server.text(machine, "/status/currentStatus/phase"))
        .isEqualTo(Collections.nCopies(count, "Running"));
  }

  private void awaitNodes(String pool, int count) {
    awaitBriefly("the pool has settled", () -> assertNodes(pool, count));
  }

  /**
   * The driver takes five seconds for a VM, which is ample time for a wrong answer of the Worker.
   */
  private void awaitMachinesWithVms(int count) {
    story.await(
        count + " Machines have their VMs",
        () ->
            assertThat(story.allInSeed(Kind.MACHINE))
                .filteredOn(machine -> machine.labels().containsKey("node"))
                .hasSize(count));
  }

  private void awaitReplicas(int count) {
    for (String name : OUR_DEPLOYMENTS) {
      assertThat(story.inSeed(Kind.DEPLOYMENT, name).json().at("/spec/replicas").asInt())
          .as("the replicas of %s", name)
          .isEqualTo(count);
      awaitBriefly(
          name + " has its pods",
          () ->
              assertThat(
                      story
                          .inSeed(Kind.DEPLOYMENT, name)
                          .json()
                          .at("/status/readyReplicas")
                          .asInt())
                  .isEqualTo(count));
    }
  }

  private void awaitRotation(String phase) {
    story.awaitSucceeded("Reconcile");
    assertThat(
            Server.text(story.shoot(), "/status/credentials/rotation/certificateAuthorities/phase"))
        .isEqualTo(phase);
  }

  /** The generations of the objects that the examples write or change. */
  private Map<String, Long> ourGenerations() {
    return Streams.concat(
            story.allInSeed(Kind.MACHINE_DEPLOYMENT).stream(),
            story.allInSeed(Kind.MACHINE_CLASS).stream(),
            story.allInSeed(Kind.MANAGED_RESOURCE).stream()
                .filter(it -> it.name().startsWith("extension-")),
            OUR_DEPLOYMENTS.stream().map(name -> story.inSeed(Kind.DEPLOYMENT, name)),
            Stream.of(story.inSeed(Kind.DEPLOYMENT, "machine-controller-manager")))
        .collect(toMap(object -> object + " " + object.uid(), AnyObject::generation));
  }

  private AnyObject worker() {
    return story.inSeed(Kind.WORKER, "life");
  }

  private static ObjectNode firstPool(ObjectNode spec) {
    return spec.withObject("/provider/workers/0");
  }

  private static void awaitBriefly(String what, Runnable check) {
    Waiting.until(what, Duration.ofMinutes(1), check);
  }
}
