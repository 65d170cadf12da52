package dev.trowel.webhook;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.trowel.core.internal.shared.metrics.Meters;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.reconcile.Tasks;
import dev.trowel.webhook.internal.Caller;
import dev.trowel.webhook.internal.https.HttpsListener;
import dev.trowel.webhook.internal.https.Request;
import dev.trowel.webhook.internal.https.Response;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.commons.lang3.ClassUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands each HTTP request to the webhook at its path, limits its time and memory, and counts it.
 */
final class Endpoints {
  /** The API server takes objects of 3 MiB, and a review holds two. */
  static final int LARGEST_BODY = 7 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(Endpoints.class);
  private static final String REQUESTS = "controller_runtime_webhook_requests_total";

  /** For each webhook. It bounds the threads of a handler that ignores interruption. */
  private static final int MOST_CALLS = 256;

  private static final HttpsListener.Limits LIMITS =
      new HttpsListener.Limits(LARGEST_BODY, ReviewMemory.BODIES, Duration.ofSeconds(5), 1024);

  private record Endpoint(
      Webhook webhook, AtomicInteger inFlight, Semaphore calls, ReviewMemory memory) {}

  private final Map<String, Endpoint> byPath = new HashMap<>();
  private final Function<InetAddress, Caller> callers;
  private final Tasks tasks;
  private final Meters meters;

  Endpoints(Setup replica, Function<InetAddress, Caller> callers, List<Webhook> webhooks) {
    this.callers = callers;
    tasks = replica.tasks();
    meters = replica.meters();
    for (Webhook webhook : webhooks) {
      String path = webhook.path();
      Endpoint endpoint =
          new Endpoint(webhook, new AtomicInteger(), new Semaphore(MOST_CALLS), new ReviewMemory());
      checkArgument(byPath.put(path, endpoint) == null, "two webhooks have the path %s", path);
      meters.count(REQUESTS, Map.of("webhook", path, "code", "200"), 0);
      meters.count(REQUESTS, Map.of("webhook", path, "code", "500"), 0);
    }
    replica.export(
        gauges ->
            byPath.forEach(
                (path, endpoint) ->
                    gauges.set(
                        "controller_runtime_webhook_requests_in_flight",
                        Map.of("webhook", path),
                        endpoint.inFlight.get())));
  }

  /** Binds the port until the replica ends. The replica is unready until it has a certificate. */
  HttpsListener listen(Setup replica, InetSocketAddress address) {
    try {
      HttpsListener listener = new HttpsListener(address, tasks, LIMITS, this::answer);
      replica.atEnd(listener::close);
      replica.readyOnlyIf(listener::isServing, "the webhook server has no certificate yet");
      return listener;
    } catch (IOException e) {
      throw new IllegalStateException(
          "cannot serve webhooks on %s:%s: %s"
              .formatted(address.getHostString(), address.getPort(), e.getMessage()),
          e);
    }
  }

  private Response answer(Request request) {
    Endpoint endpoint = byPath.get(request.path());
    if (endpoint == null) {
      return Response.text(404, "no webhook has this path");
    }
    long start = System.nanoTime();
    endpoint.inFlight.incrementAndGet();
    try {
      Response response = inTime(endpoint, request);
      meters.count(
          REQUESTS,
          Map.of("webhook", request.path(), "code", Integer.toString(response.status())),
          1);
      meters.observe(
          "controller_runtime_webhook_latency_seconds",
          Map.of("webhook", request.path()),
          Duration.ofNanos(System.nanoTime() - start));
      return response;
    } finally {
      endpoint.inFlight.decrementAndGet();
    }
  }

  /** Running out of time is a failed call and no refusal, so that the failure policy decides. */
  private Response inTime(Endpoint endpoint, Request request) {
    Webhook webhook = endpoint.webhook;
    // A little before the API server gives up, so that the writer learns the cause.
    Duration limit = webhook.timeout().multipliedBy(9).dividedBy(10);
    Future<Response> call = tasks.submit(() -> call(endpoint, request));
    try {
      return call.get(limit.toNanos(), NANOSECONDS);
    } catch (TimeoutException e) {
      return failed("the %s gave no answer within %s ms".formatted(webhook, limit.toMillis()));
    } catch (ExecutionException e) {
      return failed("the %s failed with %s".formatted(webhook, ClassUtils.getName(e.getCause())));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Response.text(503, "the server is shutting down");
    } finally {
      call.cancel(true);
    }
  }

  private Response call(Endpoint endpoint, Request request) throws InterruptedException {
    Webhook webhook = endpoint.webhook;
    long needed = ReviewMemory.neededFor(request.body());
    if (needed > ReviewMemory.largest()) {
      return failed(
          "the %s needs more memory for this object: about %s MiB, and reviews may take %s MiB"
              .formatted(webhook, needed >> 20, ReviewMemory.largest() >> 20));
    }
    if (!endpoint.calls.tryAcquire()) {
      return failed("the %s is busy with %s calls".formatted(webhook, MOST_CALLS));
    }
    try {
      if (request.state() == Request.Body.NO_ROOM
          || !endpoint.memory.take(needed, webhook.timeout().dividedBy(2))) {
        return failed("the %s is busy, since other calls take all its memory".formatted(webhook));
      }
      try {
        return review(webhook, request);
      } finally {
        endpoint.memory.release(needed);
      }
    } finally {
      endpoint.calls.release();
    }
  }

  private Response review(Webhook webhook, Request request) {
    Review review = Review.of(request.body());
    try (Caller caller = callers.apply(request.remote())) {
      if (request.state() == Request.Body.TOO_LARGE) {
        throw new Refusal(
            413, "the request body exceeds the limit of %s MiB".formatted(LARGEST_BODY >> 20));
      }
      if (!request.mediaType().equals("application/json")) {
        throw new Refusal(400, "the content type must be application/json");
      }
      return Response.json(review.allow(webhook, caller));
    } catch (Refusal refusal) {
      // An API server applies the policy only to a call that fails.
      return refusal.isFailedLookup() && webhook.failurePolicy() == Webhook.FailurePolicy.IGNORE
          ? failed(
              "the %s could not look something up: %s".formatted(webhook, refusal.getMessage()))
          : Response.json(review.refuse(refusal));
    }
  }

  private static Response failed(String why) {
    LOG.warn("A call has failed: {}", why);
    return Response.text(500, why);
  }
}
