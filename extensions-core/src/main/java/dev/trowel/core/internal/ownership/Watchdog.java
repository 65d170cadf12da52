package dev.trowel.core.internal.ownership;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.time.Durations;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.reconcile.Tasks;
import dev.trowel.core.resource.ObjectKey;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Watches the owner of one shoot while reconciles work on it, and cancels them if that is not this
 * seed.
 */
final class Watchdog {
  /** What a lookup found, and when. The reason is null if this seed is the owner. */
  private record Verdict(@Nullable String reasonToStop, long nanos) {}

  private final Owners.Claim claim;
  private final ObjectKey shoot;
  private final OwnerCheckSettings settings;
  private final Tasks tasks;
  private final Consumer<Watchdog> onIdle;
  private final Set<Pass> reconciles = new HashSet<>();
  private @Nullable Verdict last;
  private @Nullable CompletableFuture<Verdict> pending;

  /** Polls while there are reconciles, and otherwise counts down to {@link #onIdle}. */
  private @Nullable Future<?> timer;

  Watchdog(
      Owners.Claim claim,
      ObjectKey shoot,
      OwnerCheckSettings settings,
      Tasks tasks,
      Consumer<Watchdog> onIdle) {
    this.claim = claim;
    this.shoot = shoot;
    this.settings = settings;
    this.tasks = tasks;
    this.onIdle = onIdle;
  }

  /** Registers a reconcile, or raises an {@link ExtensionException} if this seed may not work. */
  void enter(Pass pass) throws Exception {
    CompletableFuture<Verdict> verdict = recent();
    pass.interruptibly(verdict::get);
    synchronized (this) {
      String reasonToStop =
          requireNonNull(last).reasonToStop(); // A later lookup may have ended meanwhile.
      if (reasonToStop != null) {
        throw new ExtensionException(reasonToStop);
      }
      if (reconciles.add(pass) && reconciles.size() == 1) {
        replaceTimer(tasks.every(settings.interval(), this::lookUp));
      }
    }
  }

  synchronized void leave(Pass pass) {
    if (reconciles.remove(pass) && reconciles.isEmpty()) {
      idle();
    }
  }

  private synchronized CompletableFuture<Verdict> recent() {
    if (timer == null) {
      idle();
    }
    boolean fresh =
        last != null && System.nanoTime() - last.nanos() < settings.interval().toNanos();
    return fresh ? CompletableFuture.completedFuture(last) : lookUp();
  }

  /** Starts a lookup unless one is under way. */
  @CanIgnoreReturnValue
  private synchronized CompletableFuture<Verdict> lookUp() {
    if (pending == null) {
      pending =
          CompletableFuture.supplyAsync(
              () -> accept(new Verdict(reasonToStop(), System.nanoTime())), tasks);
    }
    return pending;
  }

  private synchronized Verdict accept(Verdict verdict) {
    last = verdict;
    pending = null;
    String reasonToStop = verdict.reasonToStop();
    if (reasonToStop != null) {
      reconciles.forEach(pass -> pass.cancel(reasonToStop));
    }
    return verdict;
  }

  private @Nullable String reasonToStop() {
    Future<List<String>> lookup =
        tasks.submit(() -> List.copyOf(settings.resolver().lookUp(claim.domain())));
    String problem;
    try {
      List<String> records = lookup.get(settings.lookupLimit().toMillis(), TimeUnit.MILLISECONDS);
      if (!records.isEmpty()) {
        return records.get(0).equals(claim.id())
            ? null
            : "this seed is not the owner of shoot " + shoot;
      }
      problem = "it has no TXT record";
    } catch (ExecutionException e) {
      problem = Failure.messageOf(e);
    } catch (TimeoutException | InterruptedException e) {
      lookup.cancel(true);
      problem = "no answer within " + Durations.format(settings.lookupLimit());
    }
    return "could not resolve owner domain name " + claim.domain() + ": " + problem;
  }

  private void idle() {
    replaceTimer(tasks.after(settings.idleLimit(), () -> onIdle.accept(this)));
  }

  private void replaceTimer(Future<?> next) {
    if (timer != null) {
      timer.cancel(false);
    }
    timer = next;
  }
}
