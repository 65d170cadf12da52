package dev.trowel.examples.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.core.Actuator;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.examples.aws.Moto.Resource;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.kinds.BackupBucket;
import dev.trowel.kinds.Bastion;
import dev.trowel.kinds.DNSRecord;
import dev.trowel.testkit.FakeContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Cuts an actuator off after each of its writes to AWS. It finds its resources by their names, so a
 * crash after a read leaves what one after the write before it does.
 */
@Tag("slow")
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class CrashTest {
  private final String namespace = Samples.newNamespace();
  @AutoClose private final AwsProxy proxy = new AwsProxy();

  @BeforeAll
  static void emptyTheSimulator() throws Exception {
    Moto.reset();
  }

  @Test
  void anInfrastructure() throws Exception {
    Set<String> before = Moto.ids(Moto.everything());
    sweep(new InfrastructureActuator(proxy.aws()), infrastructure(), () -> added(before));
  }

  @Test
  void aBastion() throws Exception {
    infrastructure().run(new InfrastructureActuator(Moto.aws())::reconcile);
    Set<String> before = Moto.ids(Moto.everything());
    sweep(
        new BastionActuator(proxy.aws()),
        Samples.call(Bastion.class, namespace, Samples.BASTION),
        () -> {
          List<String> found = new ArrayList<>(added(before));
          Moto.of(namespace).stream()
              .filter(it -> it.text().contains("FromPort=22,"))
              .forEach(it -> found.add("SSH rule of " + it.name()));
          return found;
        });
  }

  @Test
  void aRecord() throws Exception {
    String zone = Moto.createZone(namespace + ".example.com");
    sweep(
        new RecordActuator(proxy.aws()),
        Samples.call(
            DNSRecord.class,
            namespace,
            Samples.record("api." + namespace + ".example.com", "A", "192.0.2.1")),
        () -> Moto.records(zone));
  }

  @Test
  void aBucket() throws Exception {
    FakeContext<BackupBucket> call =
        Samples.call(
                BackupBucket.class,
                namespace,
                "{region: eu-west-1, providerConfig: {immutability: {retentionType: bucket,"
                    + " retentionPeriod: 48h, mode: governance}}}")
            .patch("metadata: {name: crashing}");
    sweep(
        new BucketActuator(proxy.aws()),
        call,
        () ->
            Moto.buckets().stream()
                .filter("crashing"::equals)
                .map(
                    name ->
                        AwsErrors.unless(
                                AwsErrors.ABSENT,
                                () ->
                                    Moto.S3
                                        .get()
                                        .getObjectLockConfiguration(r -> r.bucket(name))
                                        .objectLockConfiguration())
                            .toString())
                .toList());
  }

  private <R extends ExtensionResource<?, ?>> void sweep(
      Actuator<R> actuator, FakeContext<R> call, Supplier<Collection<String>> made)
      throws Exception {
    call.run(actuator::reconcile);
    int creating = proxy.writes().size();
    Collection<String> whole = made.get();
    proxy.heal();
    call.run(actuator::delete);
    int deleting = proxy.writes().size();
    assertThat(whole).isNotEmpty();
    System.out.printf(
        "%s: %s writes to create, %s to delete%n", call.resource().getKind(), creating, deleting);

    for (int write = 1; write <= creating; write++) {
      crash(write, call, actuator::reconcile);
      call.run(actuator::delete);
      assertThat(made.get()).as("after a crash at write %s and a deletion", write).isEmpty();

      crash(write, call, actuator::reconcile);
      call.run(actuator::reconcile);
      assertThat(made.get())
          .as("after a crash at write %s and another attempt", write)
          .containsExactlyInAnyOrderElementsOf(whole);

      crash(1 + (write - 1) % deleting, call, actuator::delete);
      call.run(actuator::delete);
      assertThat(made.get()).as("after a crash in the deletion, round %s", write).isEmpty();
    }
    assertThat(deleting)
        .as("so that the rounds reach each write of the deletion")
        .isBetween(1, creating);
  }

  private <R extends ExtensionResource<?, ?>> void crash(
      int write, FakeContext<R> call, FakeContext.Call<R> operation) {
    proxy.crashAfterWrite(write);
    assertThatThrownBy(() -> call.run(operation))
        .as("cut off after write %s", write)
        .hasStackTraceContaining("Unable to execute HTTP request");
    proxy.heal();
  }

  private FakeContext<Infrastructure> infrastructure() {
    return Samples.call(Infrastructure.class, namespace, Samples.infrastructure(Samples.ZONE_A));
  }

  private static List<String> added(Set<String> before) {
    List<Resource> all = Moto.everything();
    return all.stream()
        .filter(it -> !before.containsAll(Moto.ids(List.of(it))))
        .map(it -> it.kind() + " " + it.name())
        .toList();
  }
}
