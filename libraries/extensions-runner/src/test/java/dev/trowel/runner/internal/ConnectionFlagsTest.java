package dev.trowel.runner.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectionFlagsTest {
  private static final String KUBECONFIG =
      """
      apiVersion: v1
      kind: Config
      current-context: c
      contexts:
      - name: c
        context: {cluster: c, user: u}
      clusters:
      - name: c
        cluster: {server: "https://127.0.0.1:%d"}
      users:
      - name: u
        user: {token: hunter22}
      """;

  private static final String AUTHORITY =
"""
-----BEGIN CERTIFICATE-----
MIIBMDCB46ADAgECAhR5yUK48vBwInD+X7djWyjrmMFuCzAFBgMrZXAwDTELMAkG
A1UEAwwCY2EwIBcNMjYxMjI2MjA1MTIzWhgPMjEyNjEyMDIyMDUxMjNaMA0xCzAJ
BgNVBAMMAmNhMCowBQYDK2VwAyEAMmDveBFTJXvjtDTu8hvSw0O52OSYalbmHcc6
uoOxBW2jUzBRMB0GA1UdDgQWBBSf84VWUKxkYIL7VLTwPq4TcCEG9jAfBgNVHSME
GDAWgBSf84VWUKxkYIL7VLTwPq4TcCEG9jAPBgNVHRMBAf8EBTADAQH/MAUGAytl
cANBABb+/k3I40NBn6y4EaQxDxMo6Q53QUGESQIDoigJNBpXkdU6QXgubaTutXn5
0rHvMFRLA+XUNiAOI0lDS8mcbAo=
-----END CERTIFICATE-----
""";

  @TempDir Path home;
  private final ConnectionFlags flags = new ConnectionFlags();
  private final Map<String, String> environment = new HashMap<>();

  @Test
  void theSourcesAreTriedInGosOrder() throws IOException {
    environment.put("HOME", home.toString());
    write(".kube/config", KUBECONFIG.formatted(1));
    assertThat(config().getMasterUrl()).startsWith("https://127.0.0.1:1");

    write("account/ca.crt", AUTHORITY);
    write("account/token", "of-the-pod\n");
    environment.putAll(Map.of("KUBERNETES_SERVICE_HOST", "::1", "KUBERNETES_SERVICE_PORT", "2"));
    assertThat(config().getMasterUrl()).startsWith("https://[::1]:2");
    assertThat(config().getOauthTokenProvider().getToken()).isEqualTo("of-the-pod");

    environment.put(
        "KUBECONFIG",
        String.join(
            File.pathSeparator,
            "absent",
            write("first", KUBECONFIG.formatted(3)),
            write("second", KUBECONFIG.formatted(9))));
    assertThat(config().getMasterUrl()).startsWith("https://127.0.0.1:3");

    flags.kubeconfig = write("flag", KUBECONFIG.formatted(4));
    assertThat(config().getMasterUrl()).startsWith("https://127.0.0.1:4");

    flags.master = "127.0.0.1:5";
    assertThat(config().getMasterUrl()).startsWith("https://127.0.0.1:5");
  }

  @Test
  void aFileSavedOnWindowsReadsTheSame() throws IOException {
    flags.kubeconfig =
        write("saved", "\uFEFF" + KUBECONFIG.formatted(1).strip().replace("\n", "\r\n"));

    assertThat(config().getAutoOAuthToken()).isEqualTo("hunter22");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'' | it is not a kubeconfig",
        "token: [hunter22 | it is not a kubeconfig",
        "kind: Config | current-context is not set",
        "{\"current-context\": \"c\", \"contexts\": [{\"name\": \"c\", \"context\": {}}]} | no"
            + " cluster with an http or https server"
      })
  void aBrokenFileIsNamedAndNotQuoted(String content, String message) throws IOException {
    flags.kubeconfig = write("broken", content);

    assertThatThrownBy(this::config)
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll(flags.kubeconfig, message)
        .hasMessageNotContaining("hunter22");
  }

  private Config config() {
    try (KubernetesClient client =
        flags.connect(environment, home.resolve("account"), http -> {})) {
      return client.getConfiguration();
    }
  }

  private String write(String name, String content) throws IOException {
    MoreFiles.createParentDirectories(home.resolve(name));
    return Files.writeString(home.resolve(name), content).toString();
  }
}
