package dev.trowel.csimigration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** An HTTPS server on loopback with a certificate of its own, as a webhook needs. */
final class LoopbackHttps implements AutoCloseable {
  private static final String PASSWORD = "test-only";

  private final HttpsServer server =
      HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final String caBundle;

  LoopbackHttps(Path directory, HttpHandler handler) throws Exception {
    Path file = directory.resolve("keys.p12");
    assertThat(
            new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                    "-genkeypair",
                    "-keyalg",
                    "EC",
                    "-alias",
                    "a",
                    "-dname",
                    "CN=webhook",
                    "-ext",
                    "san=ip:127.0.0.1",
                    "-startdate",
                    "-1d",
                    "-keystore",
                    file.toString(),
                    "-storepass",
                    PASSWORD)
                .start()
                .waitFor())
        .isZero();
    KeyStore keys = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    KeyManagerFactory managers =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    managers.init(keys, PASSWORD.toCharArray());
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(managers.getKeyManagers(), null, null);
    String pem =
        "-----BEGIN CERTIFICATE-----\n"
            + Base64.getMimeEncoder().encodeToString(keys.getCertificate("a").getEncoded())
            + "\n-----END CERTIFICATE-----\n";
    caBundle = Base64.getEncoder().encodeToString(pem.getBytes(UTF_8));
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    server.createContext("/", handler);
    server.start();
  }

  /** As a webhook's {@code clientConfig}. */
  String clientConfig() {
    return "{url: 'https://127.0.0.1:%d/', caBundle: %s}"
        .formatted(server.getAddress().getPort(), caBundle);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
