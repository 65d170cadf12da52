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
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;

@WithSeed
class RotationTest {
  /** With a way to the API server that can be cut. */
  private static final class Replica implements AutoCloseable {
    final FaultInjector faults = new FaultInjector();
    final KubernetesClient client = faults.newClient(LocalApiServer.shared());
    final WebhookServer server;
    final RunningControllers running;

    Replica(Deployed it, Forwarder service) {
      server =
          WebhookServer.of(
              it.settings
                  .withUrl("127.0.0.1:" + service.port())
                  .withInterval(Duration.ofMillis(400)),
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
