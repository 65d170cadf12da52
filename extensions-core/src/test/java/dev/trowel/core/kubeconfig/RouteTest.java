package dev.trowel.core.kubeconfig;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouteTest {
  private static final Entry<Cluster> CLUSTER = new Entry<>("cluster", new Cluster(), Path.of(""));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          api.example.test      | ''                        | true
          api.example.test      | *                         | false
          api.example.test      | other.test, Example.TEST  | false
          example.test          | example.test              | false
          notexample.test       | example.test              | true
          example.test          | .example.test             | true
          api.example.test      | *.example.test            | false
          api.example.test      | example.test:443          | false
          api.example.test:6443 | example.test:443          | true
          192.0.2.130           | 192.0.2.128/25            | false
          192.0.2.127           | 192.0.2.128/25            | true
          192.0.2.1             | 0.2.1, a:b:c, 192.0.2.1/x | true
          [2001:db8::1]         | 2001:db8:0::1             | false
          [2001:db8::1]         | 0.0.0.0/0                 | true
          localhost             | ''                        | false
          [::1]:6443            | ''                        | false
          """)
  void noProxyIsReadAsGoReadsIt(String server, String noProxy, boolean proxied) {
    Map<String, String> environment = Map.of("HTTPS_PROXY", "127.0.0.1", "no_proxy", noProxy);

    assertThat(new Route(CLUSTER, "https://" + server, environment).config().getHttpsProxy())
        .isEqualTo(proxied ? "http://127.0.0.1:80" : null);
  }

  @ParameterizedTest
  @CsvSource({
    "https://api.example.test, true",
    "http://api.example.test, false",
    "http://127.0.0.1:1, true"
  })
  void credentialsLeaveTheMachineOnlyWithTls(String server, boolean sent) {
    assertThat(new Route(CLUSTER, server, Map.of()).carriesCredentials()).isEqualTo(sent);
  }

  @Test
  void disableCompressionReplacesTheEncodingThatARequestAsksFor() {
    var cluster = new Cluster();
    cluster.setDisableCompression(true);
    var request =
        new StandardHttpRequest.Builder()
            .uri("https://127.0.0.1:1")
            .header("Accept-Encoding", "gzip");

    new Headers(ChosenContext.of("c", cluster, new AuthInfo(), Path.of("")))
        .before(request, request.build(), null);

    assertThat(request.build().headers("Accept-Encoding")).containsExactly("identity");
  }
}
