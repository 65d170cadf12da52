package dev.trowel.helm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.marcnuri.helm.TemplateCommand;
import com.marcnuri.helm.jni.HelmLib;
import com.sun.jna.Native;
import com.sun.net.httpserver.HttpServer;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The program of an {@link EngineProcess}. It answers requests on its standard streams, and ends
 * when its parent does or when it has been idle for a while.
 *
 * <p>Its class path has only JNA, helm-java and this one class file, so it can have no nested
 * class.
 */
final class EngineMain {
  static final String IMAGES = "images.json";
  static final String KUBECONFIG = "kubeconfig";
  static final String VALUES = "values.json";

  // The first byte of an answer. A text with its length follows.
  static final int RENDERED = 0;
  static final int REFUSED = 1;
  static final int BROKEN = 2;

  private EngineMain() {}

  /** The arguments are the scratch directory, the native library in it, and the idle limit. */
  public static void main(String[] args) throws IOException {
    Path scratch = Path.of(args[0]);
    // While a template loops, nothing reads the input and notices its end.
    Optional<?> unused =
        ProcessHandle.current()
            .parent()
            .map(parent -> parent.onExit().thenRun(() -> exit(scratch)));
    try {
      Path library = scratch.resolve(args[1]);
      HelmLib helm = Native.load(library.toString(), HelmLib.class);
      // It has 100 MB, and a pod's /tmp would keep one for each time that the container was killed.
      library.toFile().delete();
      serveNothing(scratch.resolve(KUBECONFIG));
      serve(helm, scratch, Duration.parse(args[2]));
    } catch (IOException | LinkageError e) {
      System.in.read(); // So that the parent can send its request, and goes on to read this.
      answer(BROKEN, e.toString());
    } finally {
      exit(scratch);
    }
  }

  /**
   * helm-java gives {@code lookup} a real client, which without a kubeconfig would try port 8080.
   * So it gets one for this process, which knows no kinds and no objects.
   */
  private static void serveNothing(Path kubeconfig) throws IOException {
    HttpServer server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          // Only discovery sends a timeout, and there a 404 would be an error.
          boolean discovery = exchange.getRequestURI().toString().contains("?timeout=");
          exchange.getResponseHeaders().add("Content-Type", "application/json");
          exchange.sendResponseHeaders(discovery ? 200 : 404, 2);
          exchange.getResponseBody().write("{}".getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    Files.writeString(
        kubeconfig,
        """
        current-context: none
        contexts: [{name: none, context: {cluster: none}}]
        clusters: [{name: none, cluster: {server: "http://127.0.0.1:%s"}}]
        """
            .formatted(server.getAddress().getPort()));
  }

  private static void serve(HelmLib helm, Path scratch, Duration idleLimit) throws IOException {
    ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1);
    timer.setRemoveOnCancelPolicy(true);
    DataInputStream requests = new DataInputStream(System.in);
    while (true) {
      Future<?> idle =
          timer.schedule(() -> exit(scratch), idleLimit.toMillis(), TimeUnit.MILLISECONDS);
      if (requests.read() < 0) {
        return;
      }
      idle.cancel(false);
      TemplateCommand command =
          new TemplateCommand(helm, scratch.resolve(requests.readUTF()))
              .withName(requests.readUTF())
              .withNamespace(requests.readUTF())
              .withKubeVersion(requests.readUTF())
              .withValuesFile(scratch.resolve(IMAGES))
              .withValuesFile(scratch.resolve(VALUES));
      try {
        answer(RENDERED, command.call());
      } catch (IllegalStateException e) {
        answer(REFUSED, e.getMessage());
      }
    }
  }

  private static void answer(int outcome, @Nullable String text) throws IOException {
    byte[] bytes = requireNonNullElse(text, "").getBytes(UTF_8);
    DataOutputStream answer = new DataOutputStream(System.out);
    answer.write(outcome);
    answer.writeInt(bytes.length);
    answer.write(bytes);
    answer.flush();
  }

  /** Removes the scratch directory, which a parent that was killed cannot do. */
  private static synchronized void exit(Path scratch) {
    try (Stream<Path> files = Files.walk(scratch)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    } catch (IOException e) {
      // The parent tries again when it notices that this process has ended.
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }
}
