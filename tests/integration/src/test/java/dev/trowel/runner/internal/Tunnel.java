package dev.trowel.runner.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An HTTP proxy that connects every caller to one port on loopback, and notes what they asked. */
final class Tunnel implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  final List<String> requests = new CopyOnWriteArrayList<>();

  Tunnel(int target) throws IOException {
    var unused =
        threads.submit(
            () -> {
              while (true) {
                Socket caller = listener.accept();
                var unusedToo = threads.submit(() -> serve(caller, target));
              }
            });
  }

  String url() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  private long serve(Socket caller, int target) throws IOException {
    try (caller;
        Socket server = new Socket(InetAddress.getLoopbackAddress(), target)) {
      var head = new StringBuilder();
      while (head.indexOf("\r\n\r\n") < 0) {
        head.append((char) new DataInputStream(caller.getInputStream()).readUnsignedByte());
      }
      requests.add(head.toString());
      caller.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(US_ASCII));
      var unused =
          threads.submit(() -> server.getInputStream().transferTo(caller.getOutputStream()));
      return caller.getInputStream().transferTo(server.getOutputStream());
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
