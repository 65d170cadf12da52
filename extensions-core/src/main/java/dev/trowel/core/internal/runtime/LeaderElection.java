package dev.trowel.core.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.reconcile.Tasks;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.RequestConfig;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfig;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElector;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaderElectionRecord;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One leader election, with fabric8's elector, and the leadership that follows it.
 *
 * <p>The elector looks at its renew deadline only between requests, so a hanging one would let the
 * leader work on after its Lease has expired. The deadline is therefore kept here, on a timer.
 * Before fabric8 7.7 the elector also announces a leader that has only read its own name in the
 * Lease, so here leadership begins with a write that succeeded.
 */
final class LeaderElection implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LeaderElection.class);
  private static final Duration RELEASE_TIMEOUT = Duration.ofSeconds(3);

  private final CompletableFuture<Boolean> won = new CompletableFuture<>();
  private final CompletableFuture<Boolean> lost = new CompletableFuture<>();
  private final Tasks tasks = new Tasks();
  private final FailureTracker failureTracker;
  private @Nullable CompletableFuture<?> election;
  private @Nullable Runnable giveUp;

  /**
   * Without settings there is no election: this replica leads at once and never loses its
   * leadership.
   */
  LeaderElection(
      KubernetesClient client, @Nullable LeaseSettings settings, FailureTracker failureTracker) {
    this.failureTracker = failureTracker;
    if (settings == null) {
      won.complete(true);
      return;
    }
    RequestConfig brief =
        new RequestConfigBuilder(client.getConfiguration().getRequestConfig())
            .withRequestTimeout((int) settings.renewDeadline().dividedBy(2).toMillis())
            .withRequestRetryBackoffLimit(0)
            .build();
    KubernetesClient briefClient = client.newClient(brief).adapt(KubernetesClient.class);
    TimedLock lock = new TimedLock(settings);
    giveUp = () -> lock.release(briefClient);
    LeaderElectionConfig config =
        new LeaderElectionConfig(
            lock,
            settings.duration(),
            settings.renewDeadline(),
            settings.retryPeriod(),
            new LeaderCallbacks(() -> {}, () -> lost.complete(true), leader -> {}),
            false,
            settings.lease().name()) {
          /** A candidate's pauses are stretched up to 2.2 times, which would delay a takeover. */
          @Override
          public Duration getRetryPeriod() {
            return super.getRetryPeriod().dividedBy(won.isDone() ? 1 : 2);
          }
        };
    election = new LeaderElector(briefClient, config, tasks).start();
  }

  CompletableFuture<?> won() {
    return won;
  }

  CompletableFuture<?> lost() {
    return lost;
  }

  /** Whether this replica holds a Lease. */
  boolean isHolder() {
    return giveUp != null && won.isDone() && !lost.isDone();
  }

  /**
   * Frees the Lease for the next leader. Call it only when all work has stopped. If the server does
   * not answer soon, the Lease is left to expire.
   */
  void release() {
    try {
      tasks
          .submit(Executors.callable(requireNonNull(giveUp)))
          .get(RELEASE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
      LOG.info("The Lease is released");
    } catch (ExecutionException | TimeoutException | InterruptedException e) {
      LOG.warn("The Lease could not be released, and will expire: {}", Failure.messageOf(e));
    }
  }

  @Override
  public void close() {
    // Cancelling waits for the elector's request, so that is interrupted first.
    tasks.close();
    if (election != null) {
      election.cancel(true);
    }
  }

  private static String identity() {
    String host;
    try {
      host = InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      host = "unknown";
    }
    return host + "_" + UUID.randomUUID();
  }

  private final class TimedLock extends LeaseLock {
    private final Duration renewDeadline;
    private final ObjectKey lease;
    private @Nullable Future<?> deadline;
    private boolean released;

    TimedLock(LeaseSettings settings) {
      super(settings.lease().namespace(), settings.lease().name(), LeaderElection.identity());
      renewDeadline = settings.renewDeadline();
      lease = settings.lease();
    }

    @Override
    public synchronized @Nullable LeaderElectionRecord get(KubernetesClient client) {
      AtomicReference<LeaderElectionRecord> found = new AtomicReference<>();
      attempt(() -> found.set(super.get(client)));
      LeaderElectionRecord record = found.get();
      if (record != null && isHeld(record)) {
        failureTracker
            .succeeded(); // If it is free, only a write shows that this replica could lead.
      }
      return record;
    }

    @Override
    public synchronized void create(KubernetesClient client, LeaderElectionRecord record) {
      attempt(() -> super.create(client, record));
      renewed(record);
    }

    @Override
    public synchronized void update(KubernetesClient client, LeaderElectionRecord record) {
      if (!released) {
        attempt(() -> super.update(client, record));
        renewed(record);
      }
    }

    /**
     * The write is guarded by the version that was read. The holder becomes empty and not null,
     * which fabric8 would leave out of its merge patch.
     */
    synchronized void release(KubernetesClient client) {
      released = true;
      LeaderElectionRecord held = super.get(client);
      if (held != null && identity().equals(held.getHolderIdentity())) {
        ZonedDateTime now = ZonedDateTime.now(ZoneOffset.UTC);
        super.update(
            client,
            new LeaderElectionRecord(
                "", Duration.ofSeconds(1), now, now, held.getLeaderTransitions()));
      }
    }

    private boolean isHeld(LeaderElectionRecord record) {
      return record
          .getRenewTime()
          .plus(record.getLeaseDuration())
          .toInstant()
          .isAfter(Instant.now());
    }

    /** Any other exception would end the elector for good, and tell nobody. */
    private void attempt(Runnable request) {
      try {
        request.run();
      } catch (RuntimeException | Error e) {
        String reason = "the Lease %s cannot be used: %s".formatted(lease, Failure.messageOf(e));
        failureTracker.failed(reason);
        // The elector logs this at every attempt, and a stack trace would tell an operator nothing.
        KubernetesClientException brief =
            new KubernetesClientException(
                reason, e instanceof KubernetesClientException known ? known.getCode() : 0, null);
        brief.setStackTrace(new StackTraceElement[0]);
        throw brief;
      }
    }

    /** A Lease that was created empty, as a chart may do, is free. */
    @Override
    protected LeaderElectionRecord toRecord(Lease lease) {
      var spec = lease.getSpec();
      if (spec == null
          || spec.getLeaseDurationSeconds() == null
          || spec.getRenewTime() == null
          || spec.getAcquireTime() == null) {
        ZonedDateTime never = Instant.EPOCH.atZone(ZoneOffset.UTC);
        return new LeaderElectionRecord(null, Duration.ZERO, never, never, 0);
      }
      return super.toRecord(lease);
    }

    private void renewed(LeaderElectionRecord record) {
      failureTracker.succeeded();
      if (deadline != null) {
        deadline.cancel(false);
      }
      // Others count from the time in the Lease, which is older than the answer.
      deadline =
          tasks.after(
              Duration.between(
                  Instant.now(), record.getRenewTime().toInstant().plus(renewDeadline)),
              () -> lost.complete(true));
      won.complete(true);
    }
  }
}
