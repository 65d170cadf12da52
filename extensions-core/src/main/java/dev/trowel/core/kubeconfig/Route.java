package dev.trowel.core.kubeconfig;

import static com.google.common.base.Strings.isNullOrEmpty;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.NamedExtension;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** The way to an API server: its address, the proxy before it, and how it is recognised. */
final class Route {
  private final Entry<Cluster> entry;
  private final Cluster cluster;
  private final URI server;
  private final Optional<Pem> authority;
  private final Optional<Proxy> proxy;
  private final TrustManager[] trust;

  Route(Entry<Cluster> entry, String address, Map<String, String> environment) {
    this.entry = entry;
    cluster = entry.value();
    server =
        Proxy.url(address)
            .filter(url -> url.getScheme().matches("https?") && url.getRawUserInfo() == null)
            .orElseThrow(
                () ->
                    entry.refusal("server", "it must be an http or https URL without a password"));
    proxy = Proxy.of(entry, server, environment);
    authority =
        isTls()
            ? entry.pem(
                "certificate-authority",
                cluster.getCertificateAuthority(),
                cluster.getCertificateAuthorityData())
            : Optional.empty();
    entry.check(
        authority.isEmpty() || !isInsecure(),
        "insecure-skip-tls-verify",
        "it cannot be combined with a certificate-authority");
    try {
      trust = authority.isPresent() ? trustOnly(authority.get()) : SSLUtils.trustManagers(config());
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("the trusted certificates cannot be loaded", e);
    }
  }

  /**
   * Whether the user's credentials are sent. kubectl sends none without TLS; here they also go to a
   * loopback address, where the test kit's proxy needs them.
   */
  boolean carriesCredentials() {
    return isTls() || Proxy.isLoopback(server);
  }

  /** New settings with the address and the proxy, and no credentials. */
  Config config() {
    Config config = Config.empty();
    config.setMasterUrl(server.toString());
    config.setTrustCerts(isInsecure());
    config.setDisableHostnameVerification(isInsecure());
    authority.ifPresent(pem -> config.setCaCertData(pem.base64()));
    proxy.ifPresent(
        through -> {
          config.setHttpProxy(through.url());
          config.setHttpsProxy(through.url());
        });
    // Over HTTP/2 the server follows a 401 with GOAWAY, which the JDK reports in place of the 401.
    // The JDK's HTTP/2 also buffers up to 16 MiB of an answer, and goes on using a dead connection.
    config.setHttp2Disable(true);
    return config;
  }

  /** The HTTP client that fabric8 would choose, with our settings if it is the JDK's. */
  static HttpClient.Factory clients(Config config) {
    HttpClient.Factory chosen = HttpClientUtils.getHttpClientFactory();
    return chosen
            .getClass()
            .getName()
            .equals("io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory")
        ? JdkClients.of(config)
        : chosen;
  }

  /** Replaces fabric8's TLS settings, which trust the JDK's authorities beside the given one. */
  void secure(HttpClient.Builder http, @Nullable ClientCertificate certificate) {
    http.sslContext(
        certificate == null ? new KeyManager[0] : new KeyManager[] {certificate}, trust);
    if (isTls() && !isNullOrEmpty(cluster.getTlsServerName())) {
      ServerName.install(http, entry);
    }
  }

  /** Names the field if the HTTP client cannot be built because it does not speak SOCKS. */
  RuntimeException explain(KubernetesClientException failure) {
    return proxy
        .filter(through -> through.url().startsWith("socks"))
        .<RuntimeException>map(
            through ->
                entry.refusal(through.source(), "the HTTP client supports only http:// proxies"))
        .orElse(failure);
  }

  /** What an exec plugin is told about the cluster. */
  ObjectNode clusterInfo() {
    ObjectNode info = Json.object().put("server", server.toString());
    authority.ifPresent(pem -> info.put("certificate-authority-data", pem.base64()));
    if (!isNullOrEmpty(cluster.getTlsServerName())) {
      info.put("tls-server-name", cluster.getTlsServerName());
    }
    if (!isNullOrEmpty(cluster.getProxyUrl())) {
      info.put("proxy-url", cluster.getProxyUrl());
    }
    if (isInsecure()) {
      info.put("insecure-skip-tls-verify", true);
    }
    if (Boolean.TRUE.equals(cluster.getDisableCompression())) {
      info.put("disable-compression", true);
    }
    info.putNull("config");
    for (NamedExtension extension : Entry.items(cluster.getExtensions())) {
      if ("client.authentication.k8s.io/exec".equals(extension.getName())) {
        info.set("config", Json.tree(extension.getExtension()));
      }
    }
    return info;
  }

  private boolean isTls() {
    return server.getScheme().equals("https");
  }

  private boolean isInsecure() {
    return Boolean.TRUE.equals(cluster.getInsecureSkipTlsVerify());
  }

  private static TrustManager[] trustOnly(Pem authority)
      throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    for (X509Certificate certificate : authority.certificates()) {
      store.setCertificateEntry("ca-" + store.size(), certificate);
    }
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory.getTrustManagers();
  }
}
