package dev.trowel.core.kubeconfig;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.TlsVersion;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientImpl;
import java.lang.reflect.Field;
import java.net.http.HttpClient;
import java.security.GeneralSecurityException;
import java.util.Comparator;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;

/** Makes fabric8's clients for the JDK's HTTP, at less CPU for each request and fewer threads. */
final class JdkClients extends JdkHttpClientFactory {
  private final Config config;

  private JdkClients(Config config) {
    this.config = config;
  }

  /** Of a type that lets callers load although the JDK's factory is not on the class path. */
  static io.fabric8.kubernetes.client.http.HttpClient.Factory of(Config config) {
    return new JdkClients(config);
  }

  /**
   * The client's one thread also decrypts and delivers, which saves a switch of threads for each
   * step. What it delivers to, in fabric8 and here, only queues the bytes.
   */
  @Override
  protected HttpClient.Builder createNewHttpClientBuilder() {
    return HttpClient.newBuilder().executor(Runnable::run);
  }

  /** Asks for ChaCha20 first. Under the quick compiler alone it is four times as fast as AES. */
  @Override
  protected void additionalConfig(HttpClient.Builder builder) {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(new KeyManager[0], new TrustManager[0], null);
      SSLParameters parameters = context.getDefaultSSLParameters();
      parameters.setCipherSuites(
          Stream.of(parameters.getCipherSuites())
              .sorted(Comparator.comparing(suite -> !suite.contains("CHACHA20")))
              .toArray(String[]::new));
      if (config.getTlsVersions() != null && config.getTlsVersions().length > 0) {
        parameters.setProtocols(
            Stream.of(config.getTlsVersions()).map(TlsVersion::javaName).toArray(String[]::new));
      }
      builder.sslParameters(parameters);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("TLS cannot be used", e);
    }
  }

  /** Before Java 21, only the garbage collector can end the client's thread and sockets. */
  @Override
  protected void closeHttpClient(JdkHttpClientImpl client) {
    if (Runtime.version().feature() >= 21) {
      try {
        Field field = JdkHttpClientImpl.class.getDeclaredField("httpClient");
        field.setAccessible(true);
        HttpClient.class.getMethod("shutdownNow").invoke(field.get(client));
      } catch (ReflectiveOperationException e) {
        // Another version of fabric8. The garbage collector sees to it then, too.
      }
    }
  }
}
