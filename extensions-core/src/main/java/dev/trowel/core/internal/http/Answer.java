package dev.trowel.core.internal.http;

import com.google.common.collect.Queues;
import dev.trowel.core.internal.shared.time.Durations;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * The body of an answer, read as it arrives. A read fails once the server has been silent for too
 * long, which fabric8's own time limit does not see to after the headers. Reads are not
 * interrupted, but any thread may close it.
 */
public final class Answer extends InputStream {
  private static final List<ByteBuffer> END = Collections.unmodifiableList(new ArrayList<>());

  private final BlockingQueue<List<ByteBuffer>> arrived = new LinkedBlockingQueue<>();
  private final Deque<ByteBuffer> unread = new ArrayDeque<>();
  private final CompletableFuture<HttpResponse<AsyncBody>> sent;

  /** A copy that {@link #close} can fail, so that nobody goes on waiting for the headers. */
  private final CompletableFuture<HttpResponse<AsyncBody>> headers;

  private final Duration patience;
  private boolean ended;
  private volatile boolean closed;

  /** Sends a request, and waits for nothing. */
  public Answer(HttpClient http, HttpRequest request, Duration patience) {
    this.patience = patience;
    sent = http.consumeBytes(request, (buffers, body) -> arrived.add(buffers));
    headers = sent.copy();
    var unused =
        sent.thenCompose(response -> response.body().done())
            .whenComplete((done, failure) -> arrived.add(END));
  }

  /** The HTTP status. */
  public int code() throws IOException {
    return response().code();
  }

  /** The first value of a header; empty if it is absent. */
  public String header(String name) throws IOException {
    return response().headers(name).stream().findFirst().orElse("");
  }

  @Override
  public int read() throws IOException {
    return awaitBytes() ? Byte.toUnsignedInt(unread.element().get()) : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    }
    if (!awaitBytes()) {
      return -1;
    }
    int count = Math.min(length, unread.element().remaining());
    unread.element().get(target, offset, count);
    return count;
  }

  @Override
  public void close() {
    closed = true;
    arrived.add(END);
    if (!headers.isDone()) { // Every request ends here, and an exception is costly to make.
      headers.completeExceptionally(new IOException("the request was given up"));
    }
    var unused =
        sent.thenApply(HttpResponse::body)
            .thenAccept(
                body -> {
                  if (!body.done().isDone()) {
                    body.cancel();
                  }
                });
  }

  private HttpResponse<AsyncBody> response() throws IOException {
    try {
      return headers.join();
    } catch (CompletionException e) {
      throw new IOException(e.getCause());
    }
  }

  @SuppressWarnings("ReferenceEquality") // The end is marked by one instance.
  private boolean awaitBytes() throws IOException {
    while (!closed && !ended && (unread.isEmpty() || !unread.element().hasRemaining())) {
      if (unread.poll() == null) {
        List<ByteBuffer> next = take();
        ended = next == END;
        unread.addAll(next);
      }
    }
    if (closed) {
      throw new IOException("the request was given up");
    }
    if (ended) {
      try {
        response().body().done().join();
      } catch (CompletionException e) {
        throw new IOException("the answer breaks off", e.getCause());
      }
    }
    return !ended;
  }

  private List<ByteBuffer> take() throws IOException {
    if (arrived.isEmpty()) {
      response().body().consume();
    }
    List<List<ByteBuffer>> next = new ArrayList<>(1);
    Queues.drainUninterruptibly(arrived, next, 1, patience);
    if (next.isEmpty()) {
      throw new IOException("the server has been silent for " + Durations.format(patience));
    }
    return next.get(0);
  }
}
