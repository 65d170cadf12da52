package dev.trowel.testkit.internal.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BinariesTest {
  @TempDir Path home;
  private HttpServer releases;
  private byte[] archive;
  private final AtomicInteger fetches = new AtomicInteger();

  @BeforeEach
  void serveARelease(@TempDir Path release) throws Exception {
    programsIn(release.resolve("controller-tools/envtest"));
    archive =
        new ProcessBuilder("tar", "-czf", "-", "controller-tools")
            .directory(release.toFile())
            .start()
            .getInputStream()
            .readAllBytes();
    releases = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    releases.createContext(
        "/",
        exchange -> {
          try (exchange) {
            fetches.incrementAndGet();
            exchange.sendResponseHeaders(200, archive.length);
            exchange.getResponseBody().write(archive);
          }
        });
    releases.start();
  }

  @AfterEach
  void stopServing() {
    releases.stop(0);
  }

  @Test
  void theAssetsComeBeforeThePathAndNothingIsFetched() throws IOException {
    Map<String, String> environment =
        Map.of(
            "HOME",
            home.toString(),
            "KUBEBUILDER_ASSETS",
            programsIn(home.resolve("assets")),
            "PATH",
            programsIn(home.resolve("bin")));

    assertThat(Binaries.find(Binaries.locate(environment, List.of(download(checksum()))), "etcd"))
        .contains(home.resolve("assets/etcd"));
    assertThat(fetches).hasValue(0);
  }

  @Test
  void theCacheFillsItselfOnceFromTheFirstSourceThatWorks() throws IOException {
    List<Binaries.Download> downloads =
        List.of(
            scratch -> {
              throw new IOException("offline");
            },
            download(checksum()));

    Binaries.locate(Map.of("HOME", home.toString()), downloads);
    List<Path> directories = Binaries.locate(Map.of("HOME", home.toString()), downloads);

    assertThat(Binaries.find(directories, "kube-apiserver"))
        .contains(home.resolve(".cache/trowel/kubernetes-1.34/kube-apiserver"));
    assertThat(fetches).hasValue(1);
  }

  @Test
  void anArchiveWithAnotherChecksumIsRefusedAndLeavesNothing() {
    assertThatThrownBy(
            () -> Binaries.locate(Map.of("HOME", home.toString()), List.of(download("00"))))
        .hasMessageContaining("does not have the expected SHA-512");
    assertThat(home.resolve(".cache/trowel/kubernetes-1.34").toFile().list())
        .containsExactly(".lock");
  }

  private String checksum() {
    return Hashing.sha512().hashBytes(archive).toString();
  }

  private Binaries.Download download(String checksum) {
    return Downloads.envtest(
        URI.create("http://127.0.0.1:" + releases.getAddress().getPort() + "/envtest.tar.gz"),
        checksum);
  }

  private static String programsIn(Path directory) throws IOException {
    for (String name : List.of("etcd", "kube-apiserver", "kubectl")) {
      assertThat(
              Files.writeString(Files.createDirectories(directory).resolve(name), name)
                  .toFile()
                  .setExecutable(true))
          .isTrue();
    }
    return directory.toString();
  }
}
