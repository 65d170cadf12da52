package dev.trowel.webhook;

import static dev.trowel.webhook.Deployed.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.core.reconcile.Tasks;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.FaultInjector;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@WithSeed
class RotationTest {
  /** With a way to the API server that can be cut. */
  private static final class Replica implements AutoCloseable {
    final FaultInjector faults = new FaultInjector();
    final KubernetesClient client = faults.newClient(LocalApiServer.shared());
    final WebhookServer server;
    final RunningControllers running;

    Replica(Deployed it, Forwarder service) {
      this(it, service, Duration.ofMillis(400));
    }

    Replica(Deployed it, Forwarder service, Duration interval) {
      server =
          WebhookServer.of(
              it.settings.withUrl("127.0.0.1:" + service.port()).withInterval(interval),
              it.mutator("a"));
      running =
          Controllers.builder(client)
              .with(server)
              .leaderElection(it.seed.namespace(), "leader")
              .start();
      await().until(running::isReady);
      service.endpoints.add(server.port());
    }

    @Override
    public void close() {
      running.close();
      client.close();
      faults.close();
    }
  }

  private final ReentrantLock betweenWrites = new ReentrantLock(true);
  private final AtomicInteger writes = new AtomicInteger();
  private final AtomicBoolean ended = new AtomicBoolean();

  @Test
  @Tag("slow")
  void noWriteFailsWhileTheCaRotatesTwiceAndTheLeaderDies(TestSeed seed) throws Exception {
    Deployed it = new Deployed(seed);
    Set<X509Certificate> authorities = new HashSet<>();
    try (Forwarder service = new Forwarder();
        Tasks tasks = new Tasks();
        Replica first = new Replica(it, service)) {
      await().until(() -> it.write().equals("a"));
      authorities.addAll(it.published());
      try (Replica second = new Replica(it, service)) {
        Future<Void> stream = tasks.submit(() -> keepWriting(it, service));

        it.advance(Deployed.UNTIL_RENEWAL);
        authorities.add(finishRotation(it));
        assertThat(service.connections).containsKeys(first.server.port(), second.server.port());

        // It dies with the new CA stored and published, and its certificate not yet issued.
        first.faults.inject(
            Fault.STOP_AFTER,
            request -> request.isWrite() && request.path().contains("webhookconfigurations"));
        it.advance(Deployed.UNTIL_RENEWAL);
        await().until(first.faults::isStopped);
        betweenWrites.lock();
        try {
          service.endpoints.remove(Integer.valueOf(first.server.port()));
        } finally {
          betweenWrites.unlock();
        }
        first.running.close();
        // In place of the 15 seconds in which it would expire.
        seed.client().leases().inNamespace(seed.namespace()).withName("leader").delete();
        authorities.add(finishRotation(it));

        int before = writes.get();
        await().until(() -> stream.isDone() || writes.get() > before + 3);
        ended.set(true);
        stream.get();
        assertThat(second.running.isLeader()).isTrue();
        assertThat(authorities).hasSize(3);
        System.out.printf(
            "%d writes, connections by replica %s%n", writes.get(), service.connections.values());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "ca.key", "tls.key"})
  @Tag("slow")
  void noWriteFailsWhenSecretsAreDeleted(String onlyWithKey, TestSeed seed) throws Exception {
    Deployed it = new Deployed(seed);
    try (Forwarder service = new Forwarder();
        Tasks tasks = new Tasks();
        Replica first = new Replica(it, service);
        Replica second = new Replica(it, service)) {
      await().until(() -> it.write().equals("a"));
      X509Certificate old = it.serverCertificates().get(0);
      Future<Void> stream = tasks.submit(() -> keepWriting(it, service));

      it.secrets().stream()
          .filter(secret -> onlyWithKey.isEmpty() || secret.getData().containsKey(onlyWithKey))
          .forEach(it.api::delete);

      await()
          .until(
              () ->
                  it.secrets().size() == 3
                      && it.serverCertificates().stream().anyMatch(now -> !now.equals(old))
                      && it.published().size() == 1);
      int before = writes.get();
      await().until(() -> stream.isDone() || writes.get() > before + 3);
      ended.set(true);
      stream.get();
      assertThat(service.connections).containsKeys(first.server.port(), second.server.port());
    }
  }

  @Test
  void aNewCaIsPublishedAtOnceAndTheOldCertificateServedMeanwhile(TestSeed seed) throws Exception {
    Deployed it = new Deployed(seed);
    Duration never = Duration.ofHours(1);
    try (Forwarder service = new Forwarder();
        Replica leader = new Replica(it, service, never);
        Replica standby = new Replica(it, service, never)) {
      await().until(() -> it.write().equals("a"));
      X509Certificate old = it.serverCertificates().get(0);

      it.secrets().forEach(it.api::delete);

      await().until(() -> it.published().size() == 2);
      for (Replica replica : List.of(leader, standby)) {
        assertThat(Forwarder.certificateAt(replica.server.port(), it.published())).isEqualTo(old);
      }
      try (Replica started = new Replica(it, service, never)) {
        assertThat(Forwarder.certificateAt(started.server.port(), it.published()))
            .isNotEqualTo(old);
      }
    }
  }

  @Test
  void aReplicaDoesNotLoadACertificateWhoseCaIsNotPublished(TestSeed seed) throws Exception {
    Deployed it = new Deployed(seed);
    try (Forwarder service = new Forwarder();
        Replica leader = new Replica(it, service);
        Replica standby = new Replica(it, service)) {
      await().until(() -> it.write().equals("a"));
      X509Certificate old = it.serverCertificates().get(0);
      leader.faults.inject(Fault.FORBIDDEN, request -> !request.path().contains("/leases"));

      it.secrets().forEach(it.api::delete);
      try (Replica started = new Replica(it, service)) {
        int before = standby.faults.requests().size();
        await().until(() -> standby.faults.requests().size() > before + 6);

        assertThat(started.running.isLeader()).isFalse();
        assertThat(Forwarder.certificateAt(standby.server.port(), it.published())).isEqualTo(old);
      }
    }
  }

  /** Returns the new CA, once it is the only one. */
  private static X509Certificate finishRotation(Deployed it) {
    await().until(() -> it.published().size() == 2);
    X509Certificate ca = it.published().get(0);
    // At once, so that only the wait for the replicas keeps the old CA in the bundle.
    it.advance(Deployed.UNTIL_RETIREMENT);
    await().until(() -> it.published().size() == 1 && it.secrets().size() == 3);
    assertThat(it.published()).containsExactly(ca);
    return ca;
  }

  private Void keepWriting(Deployed it, Forwarder service) throws Exception {
    while (!ended.get()) {
      betweenWrites.lock();
      try {
        assertThat(it.write()).isEqualTo("a");
        service.hangUp();
        writes.incrementAndGet();
      } finally {
        betweenWrites.unlock();
      }
    }
    return null;
  }
}
