package dev.trowel.interop.landscape;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;

/** Plain and TLS connections, with a thread for each. */
final class Sockets {
  interface Task {
    void run() throws Exception;
  }

  interface Handler {
    void serve(Socket client) throws Exception;
  }

  private Sockets() {}

  /** A connection that breaks is no news. Any other failure is printed. */
  static void inBackground(String name, Task task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (SocketException | SSLException | EOFException closed) {
                // The other side has gone, or the listener was closed.
              } catch (Exception e) {
                Console.say(name + " failed: " + e);
              }
            },
            name);
    thread.setDaemon(true);
    thread.start();
  }

  static ServerSocket listen(InetSocketAddress address, Handler handler) throws IOException {
    ServerSocket listener = new ServerSocket(address.getPort(), 128, address.getAddress());
    inBackground(
        "listener on " + address,
        () -> {
          while (true) {
            Socket client = listener.accept();
            inBackground(
                "connection to " + address,
                () -> {
                  try (client) {
                    handler.serve(client);
                  }
                });
          }
        });
    return listener;
  }

  /** Copies both ways until a side closes, beginning with what was read from the client already. */
  static void forward(Socket client, byte[] start, InetSocketAddress target) throws IOException {
    try (Socket server = new Socket(target.getAddress(), target.getPort())) {
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      server.getOutputStream().write(start);
      inBackground(
          "requests to " + target,
          () -> {
            try (server) {
              client.getInputStream().transferTo(server.getOutputStream());
            }
          });
      server.getInputStream().transferTo(client.getOutputStream());
    }
  }

  /** Answers one HTTPS request, whatever it asks, and waits for the client to hang up. */
  static void answer(Socket client, PrivateKey key, List<X509Certificate> chain, String response)
      throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry("server", key, new char[0], chain.toArray(X509Certificate[]::new));
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(store, new char[0]);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    try (Socket tls = context.getSocketFactory().createSocket(client, null, true)) {
      BufferedReader request =
          new BufferedReader(new InputStreamReader(tls.getInputStream(), UTF_8));
      if (request.lines().anyMatch(String::isEmpty)) {
        tls.getOutputStream().write((response + "\n").replace("\n", "\r\n").getBytes(UTF_8));
        request.transferTo(Writer.nullWriter());
      }
    }
  }
}
