package dev.trowel.webhook.internal.https;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trowel.components.secrets.SignedCertificate;
import dev.trowel.core.reconcile.Tasks;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves HTTPS with the JDK's TLS, Apache's HttpCore and a thread for each connection. Thread-safe.
 *
 * <p>The JDK's {@code HttpsServer} takes {@code TCP_NODELAY} and its time limits only from system
 * properties, which belong to the host. Without the first, each answer waits 40 ms for an
 * acknowledgement. It also closes idle connections before the API server does, which can fail a
 * write.
 */
public final class HttpsListener implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HttpsListener.class);

  /** Longer than the 90 s of Go's clients, so that they never send on one that is being closed. */
  private static final Duration IDLE = Duration.ofMinutes(2);

  private static final Duration GRACE = Duration.ofSeconds(2);

  /**
   * What clients may take.
   *
   * @param body in bytes
   * @param bodies for all requests together, from before a body is read until its response is sent
   * @param patience for each of the handshake, the wait for memory, the request and the response
   * @param connections beyond these, the one that has kept us waiting longest is closed
   */
  public record Limits(int body, MemoryBudget bodies, Duration patience, int connections) {}

  private final ServerSocket server;
  private final Tasks tasks;
  private final Limits limits;
  private final Function<Request, Response> handler;
  private final Set<Connection> connections = ConcurrentHashMap.newKeySet();
  private final CountDownLatch stoppedAccepting = new CountDownLatch(1);
  private volatile @Nullable SSLSocketFactory tls;

  /** Binds the port. Clients wait until there is a {@linkplain #use certificate}. */
  public HttpsListener(
      InetSocketAddress address, Tasks tasks, Limits limits, Function<Request, Response> handler)
      throws IOException {
    this.server = new ServerSocket();
    this.tasks = tasks;
    this.limits = limits;
    this.handler = handler;
    try {
      server.bind(address, limits.connections);
    } catch (IOException e) {
      server.close();
      throw e;
    }
  }

  /** The port that it is bound to. */
  public int port() {
    return server.getLocalPort();
  }

  /** Whether it has a certificate and is not closed. */
  public boolean isServing() {
    return tls != null && !server.isClosed();
  }

  /** Shows this certificate to new connections. Open connections are not affected. */
  public synchronized void use(SignedCertificate certificate) {
    boolean first = tls == null;
    tls = socketsFor(certificate.privateKey(), certificate.chain());
    if (first) {
      tasks.execute(this::accept);
    }
  }

  /** Gives the requests in progress two seconds, and closes all connections. */
  @Override
  public void close() {
    closeQuietly(server);
    if (tls != null) {
      boolean unused = Uninterruptibles.awaitUninterruptibly(stoppedAccepting, GRACE);
    }
    connections.stream().filter(each -> !each.inRequest).forEach(Connection::drop);
    long deadline = System.nanoTime() + GRACE.toNanos();
    for (Connection connection : connections) {
      boolean unused =
          Uninterruptibles.awaitUninterruptibly(
              connection.ended, Duration.ofNanos(deadline - System.nanoTime()));
      connection.drop();
    }
  }

  private static SSLSocketFactory socketsFor(PrivateKey key, List<X509Certificate> chain) {
    try {
      // This type of store derives no key from its password, which would be slow for no gain.
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      store.setKeyEntry("server", key, new char[0], chain.toArray(X509Certificate[]::new));
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, new char[0]);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), new TrustManager[0], null);
      return context.getSocketFactory();
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalArgumentException("the certificate cannot be served", e);
    }
  }

  private void accept() {
    while (!server.isClosed()) {
      try {
        Connection connection = new Connection(server.accept());
        if (connections.size() >= limits.connections) {
          connections.stream()
              .filter(each -> !each.answering)
              .min(Comparator.comparingLong(each -> each.waitingSince))
              .orElse(connection)
              .drop();
        }
        connections.add(connection);
        tasks.execute(connection::run);
      } catch (IOException e) {
        if (!server.isClosed()) {
          LOG.warn("Cannot accept a connection: {}", e.getMessage());
          Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
        }
      }
    }
    stoppedAccepting.countDown();
  }

  private static void closeQuietly(Closeable socket) {
    try {
      socket.close();
    } catch (IOException e) {
      LOG.debug("Cannot close a socket: {}", e.getMessage());
    }
  }

  /** A deadline closes the plain socket, because closing the TLS socket could block. */
  private final class Connection {
    private final Socket plain;
    private final CountDownLatch ended = new CountDownLatch(1);
    private Future<?> deadline = CompletableFuture.completedFuture(null);
    private volatile long waitingSince = System.nanoTime();
    private volatile boolean inRequest;
    private volatile boolean answering;
    private long reserved;

    Connection(Socket plain) {
      this.plain = plain;
    }

    void run() {
      allow(limits.patience);
      try (SSLSocket socket = (SSLSocket) requireNonNull(tls).createSocket(plain, null, true)) {
        plain.setTcpNoDelay(true);
        // Under the quick compiler alone, ChaCha20 is four times as fast as AES.
        socket.setEnabledCipherSuites(
            Stream.of(socket.getEnabledCipherSuites())
                .sorted(comparing(suite -> !suite.contains("CHACHA20")))
                .toArray(String[]::new));
        socket.startHandshake();
        HttpConnection http = new HttpConnection(socket, limits.body);
        boolean open = true;
        while (open && awaitRequest(http)) {
          try {
            open = exchange(http);
          } finally {
            limits.bodies.release(reserved);
            reserved = 0;
          }
        }
        if (!open) {
          // Closing with bytes unread would reset the connection, and the answer could be lost.
          inRequest = false;
          socket.shutdownOutput();
          socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        }
      } catch (IOException e) {
        LOG.debug(
            "The connection from {} ends with {}", plain.getInetAddress(), e.getClass().getName());
      } finally {
        deadline.cancel(false);
        drop();
        ended.countDown();
      }
    }

    void drop() {
      connections.remove(this);
      closeQuietly(plain);
    }

    private boolean awaitRequest(HttpConnection http) throws IOException {
      inRequest = false;
      allow(IDLE);
      inRequest = !server.isClosed() && http.awaitRequest(IDLE);
      return inRequest;
    }

    private boolean exchange(HttpConnection http) throws IOException {
      Response response;
      try {
        allow(limits.patience);
        Request request = http.read(this::reserve);
        deadline.cancel(false);
        answering = true;
        response = handler.apply(request);
      } catch (ProtocolException e) {
        response = Response.text(400, String.valueOf(e.getMessage()));
      }
      allow(limits.patience);
      answering = false;
      return http.respond(response, server.isClosed());
    }

    /** The client's time does not run while it waits for the server's memory. */
    private boolean reserve(long bytes) {
      deadline.cancel(false);
      try {
        boolean taken = limits.bodies.take(bytes, limits.patience);
        reserved = taken ? bytes : 0;
        return taken;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return false;
      } finally {
        allow(limits.patience);
      }
    }

    private void allow(Duration time) {
      waitingSince = System.nanoTime();
      deadline.cancel(false);
      deadline = tasks.after(time, this::drop);
    }
  }
}
