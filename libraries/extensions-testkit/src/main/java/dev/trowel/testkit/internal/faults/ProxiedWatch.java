package dev.trowel.testkit.internal.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One watch on its way through a {@link FaultProxy}. */
final class ProxiedWatch {
  private static final Duration DELAY = Duration.ofMillis(200);
  private static final Duration REPLAY_STEP = Duration.ofMillis(15);
  private static final String EXPIRED =
      """
      {"type":"ERROR","object":{"kind":"Status","code":410,"message":"too old resource version"}}
      """;

  /** Events, and faults in the order in which they struck. Nothing is the server's end. */
  private record Item(String text, @Nullable Fault fault) {}

  private final BlockingQueue<Item> items = new LinkedBlockingQueue<>();
  private final ApiRequest request;
  private final Duration step;
  private volatile boolean frozen;
  private volatile boolean holding;
  private boolean held;

  /** A replay starts late and leaves time to act on each of its events. */
  ProxiedWatch(ApiRequest request, boolean replay) {
    this.request = request;
    step = replay ? REPLAY_STEP : Duration.ZERO;
    if (replay) {
      disturb(Fault.DELAY_WATCHES);
    }
  }

  void disturb(Fault fault) {
    switch (fault) {
      case FREEZE_WATCHES -> frozen = true;
      case DELAY_WATCHES, CUT_WATCHES -> items.add(new Item("", fault));
      case EXPIRE_WATCHES -> items.add(new Item(EXPIRED, fault));
      case GARBLE_WATCHES -> items.add(new Item("{\"type\": <html>}\n", fault));
      default -> {}
    }
  }

  synchronized void holdIf(Predicate<ApiRequest> which) {
    held = which.test(request);
    notifyAll();
  }

  boolean isLagging() {
    return !frozen && (holding || !items.isEmpty());
  }

  /** Reads the server's events, to their end. */
  void receive(InputStream server) {
    try {
      new BufferedReader(new InputStreamReader(server, UTF_8))
          .lines()
          .forEach(line -> items.add(new Item(line + "\n", null)));
      items.add(new Item("", null));
    } catch (UncheckedIOException broken) {
      disturb(Fault.CUT_WATCHES);
    }
  }

  /** Passes the events on. An exception breaks the connection. */
  void forward(OutputStream client) throws IOException, InterruptedException {
    while (true) {
      Item item = items.take();
      if (frozen) {
        continue;
      }
      if (item.fault() == Fault.CUT_WATCHES) {
        throw new IOException("the watch is cut");
      }
      holding = true;
      awaitRelease();
      Thread.sleep((item.fault() == Fault.DELAY_WATCHES ? DELAY : step).toMillis());
      client.write(item.text().getBytes(UTF_8));
      client.flush();
      holding = false;
      if (item.fault() == Fault.EXPIRE_WATCHES || item.equals(new Item("", null))) {
        return;
      }
    }
  }

  private synchronized void awaitRelease() throws InterruptedException {
    while (held) {
      wait();
    }
  }
}
