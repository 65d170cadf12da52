package dev.trowel.core.kubeconfig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Sets;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.TlsVersion;
import java.lang.ref.Reference;
import java.net.http.HttpClient;
import java.util.List;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

class JdkClientsTest {
  @Test
  void chaChaComesFirstAndNoSuiteOrSettingIsLost() throws Exception {
    Config config = Config.empty();
    config.setTlsVersions(new TlsVersion[] {TlsVersion.TLS_1_3});
    HttpClient.Builder builder = HttpClient.newBuilder();

    ((JdkClients) Route.clients(config)).additionalConfig(builder);

    SSLParameters parameters = builder.build().sslParameters();
    assertThat(parameters.getProtocols()).containsExactly("TLSv1.3");
    assertThat(parameters.getCipherSuites())
        .startsWith("TLS_CHACHA20_POLY1305_SHA256")
        .containsExactlyInAnyOrder(
            SSLContext.getDefault().getDefaultSSLParameters().getCipherSuites());
  }

  @Test
  @EnabledForJreRange(
      min = JRE.JAVA_21,
      disabledReason = "the JDK's client can be closed only from Java 21 on")
  void aClosedClientsThreadEndsThoughTheClientIsStillHeld() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    KubernetesClient client = Kubeconfig.anonymous("https://127.0.0.1:1").connect();
    List<Thread> own =
        Sets.difference(Thread.getAllStackTraces().keySet(), before).stream()
            .filter(thread -> thread.getName().startsWith("HttpClient"))
            .toList();
    assertThat(own).hasSize(1);

    client.close();

    try {
      await().until(() -> !own.get(0).isAlive());
    } finally {
      Reference.reachabilityFence(client);
    }
  }
}
