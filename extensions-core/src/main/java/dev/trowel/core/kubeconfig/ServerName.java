package dev.trowel.core.kubeconfig;

import com.google.common.net.InetAddresses;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.StandardHttpClientBuilder;
import java.lang.reflect.Field;
import java.security.SecureRandom;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;

/**
 * Makes TLS connections ask for {@code tls-server-name} and check the certificate against it.
 * fabric8's JDK and Vert.x clients only log that they do not.
 */
final class ServerName extends SSLContextSpi {
  private static final String FIELD = "tls-server-name";

  private final SSLContext context;
  private final Entry<Cluster> cluster;
  private final String name;
  private final List<SNIServerName> indicated;

  private ServerName(SSLContext context, Entry<Cluster> cluster) {
    this.context = context;
    this.cluster = cluster;
    name = cluster.value().getTlsServerName().replaceFirst("\\.$", "");
    try {
      indicated = InetAddresses.isInetAddress(name) ? List.of() : List.of(new SNIHostName(name));
    } catch (IllegalArgumentException e) {
      throw cluster.refusal(FIELD, "it is neither a host name nor an IP address");
    }
  }

  /**
   * Wraps the builder's context. All of fabric8's clients keep it in one field without a setter.
   */
  static void install(HttpClient.Builder http, Entry<Cluster> cluster) {
    try {
      Field field = StandardHttpClientBuilder.class.getDeclaredField("sslContext");
      field.setAccessible(true);
      var plain = (SSLContext) field.get(http);
      field.set(
          http,
          new SSLContext(
              new ServerName(plain, cluster), plain.getProvider(), plain.getProtocol()) {});
    } catch (ReflectiveOperationException e) {
      throw cluster.refusal(FIELD, "this version of fabric8 does not support it");
    }
  }

  @Override
  protected SSLEngine engineCreateSSLEngine(String host, int port) {
    return new ServerNameEngine(context.createSSLEngine(name, port), indicated);
  }

  @Override
  protected SSLEngine engineCreateSSLEngine() {
    return engineCreateSSLEngine(name, -1);
  }

  @Override
  protected SSLParameters engineGetDefaultSSLParameters() {
    return context.getDefaultSSLParameters();
  }

  @Override
  protected SSLParameters engineGetSupportedSSLParameters() {
    return context.getSupportedSSLParameters();
  }

  @Override
  protected SSLSessionContext engineGetClientSessionContext() {
    return context.getClientSessionContext();
  }

  @Override
  protected SSLSessionContext engineGetServerSessionContext() {
    return context.getServerSessionContext();
  }

  @Override
  protected SSLSocketFactory engineGetSocketFactory() {
    throw cluster.refusal(FIELD, "the HTTP client does not support it");
  }

  @Override
  protected SSLServerSocketFactory engineGetServerSocketFactory() {
    throw new UnsupportedOperationException();
  }

  @Override
  protected void engineInit(KeyManager[] keys, TrustManager[] trust, SecureRandom random) {
    throw new UnsupportedOperationException();
  }
}
