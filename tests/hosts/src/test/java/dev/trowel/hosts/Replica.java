package dev.trowel.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.testkit.internal.ChildJvm;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/**
 * One running host. It keeps its networks in a directory of its own, which shows who has acted.
 *
 * @param probes the addresses that must succeed, each with a text that its answer has
 */
record Replica(Path directory, ChildJvm process, Map<String, String> probes, String metricsAddress)
    implements AutoCloseable {

  void awaitReady() {
    probes.forEach((address, text) -> await(() -> get(address).contains(text)));
  }

  /** A timeout quotes the log. */
  void await(Callable<Boolean> condition) {
    Awaitility.await()
        .pollInterval(Duration.ofMillis(200))
        .untilAsserted(() -> assertThat(condition.call()).as("its log:%n%s", log()).isTrue());
  }

  String metrics() {
    return get(metricsAddress);
  }

  /** The namespaces of the shoots whose networks this replica has made. */
  List<String> networks() {
    return Stream.of(directory.resolve("cloud").toFile().list())
        .map(file -> file.replace(".network", ""))
        .toList();
  }

  String log() {
    try {
      return String.join("\n", process.lines());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Ends it as a kubelet would, which must fit into the default grace period. */
  void terminate() throws IOException, InterruptedException {
    long start = System.nanoTime();
    process.terminate();
    process.awaitExit();
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(30));
  }

  @Override
  public void close() {
    process.close();
  }

  /** The body of a successful answer; empty if there is none. */
  private static String get(String address) {
    try (InputStream body = URI.create("http://" + address).toURL().openStream()) {
      return new String(body.readAllBytes(), UTF_8);
    } catch (IOException e) {
      return "";
    }
  }
}
