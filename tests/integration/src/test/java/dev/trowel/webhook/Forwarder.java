package dev.trowel.webhook;

import dev.trowel.core.reconcile.Tasks;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;

/** Stands for a Service: hands the connections to one port of loopback to its endpoints in turn. */
final class Forwarder implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  final List<Integer> endpoints = new CopyOnWriteArrayList<>();

  /** How many connections each endpoint has had. */
  final Map<Integer, Integer> connections = new ConcurrentHashMap<>();

  private final ServerSocket front = new ServerSocket(0, 50, LOOPBACK);
  private final Tasks tasks = new Tasks();
  private final Map<Socket, Future<?>> open = new ConcurrentHashMap<>();

  Forwarder() throws IOException {
    var unused = tasks.submit(this::accept);
  }

  /** The certificate that a listener presents, which one of the CAs must have signed. */
  static X509Certificate certificateAt(int port, List<X509Certificate> trusted)
      throws IOException, GeneralSecurityException {
    try (SSLSocket socket =
        (SSLSocket) trusting(trusted).getSocketFactory().createSocket(LOOPBACK, port)) {
      return (X509Certificate) socket.getSession().getPeerCertificates()[0];
    }
  }

  static SSLContext trusting(List<X509Certificate> trusted)
      throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    for (X509Certificate ca : trusted) {
      store.setCertificateEntry(ca.getSerialNumber().toString(), ca);
    }
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, trust.getTrustManagers(), null);
    return tls;
  }

  int port() {
    return front.getLocalPort();
  }

  /** Ends the idle connections, and waits until their client knows. The next call shakes hands. */
  void hangUp() throws Exception {
    for (Socket client : List.copyOf(open.keySet())) {
      try (client) {
        client.shutdownOutput();
        open.remove(client).get(30, TimeUnit.SECONDS);
      }
    }
  }

  @Override
  public void close() throws IOException {
    front.close();
    tasks.close();
    for (Socket client : open.keySet()) {
      client.close();
    }
  }

  private Void accept() throws IOException {
    for (int turn = 0; ; turn++) {
      Socket client = front.accept();
      int port = endpoints.get(turn % endpoints.size());
      Socket endpoint = new Socket(LOOPBACK, port);
      client.setTcpNoDelay(true);
      endpoint.setTcpNoDelay(true);
      connections.merge(port, 1, Integer::sum);
      open.put(
          client,
          tasks.submit(
              () -> {
                try (endpoint) {
                  return copy(client, endpoint);
                }
              }));
      var unused = tasks.submit(() -> copy(endpoint, client));
    }
  }

  /** Returns whether the stream has ended in order. */
  private static boolean copy(Socket from, Socket to) {
    try {
      from.getInputStream().transferTo(to.getOutputStream());
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
