package dev.trowel.runner.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.common.io.Resources;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.Context;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Gives the same kubeconfigs to kubectl and to Trowel, and asks a real API server who they are. */
@Tag("slow")
class KubectlComparisonTest {
  private static final String REVIEWS = "/apis/authentication.k8s.io/v1/selfsubjectreviews";
  private static final String REVIEW =
      "{\"apiVersion\": \"authentication.k8s.io/v1\", \"kind\": \"SelfSubjectReview\"}";

  /** An ID token that lasts until the year 2100. The server knows it from its token file. */
  private static final String JWT =
      "e30."
          + Base64.getUrlEncoder()
              .withoutPadding()
              .encodeToString("{\"exp\":4102444800}".getBytes(UTF_8))
          + ".e30";

  @TempDir static Path directory;
  private static LocalApiServer server;
  private static Tunnel tunnel;
  private static int port;

  @BeforeAll
  static void start() throws Exception {
    assumeTrue(LocalApiServer.program("kubectl").isPresent(), "kubectl is not installed");
    assumeTrue(
        run(Map.of(), "sh", "-c", "openssl version").isPresent(), "openssl is not installed");
    assertThat(run(Map.of(), "sh", "-c", resource("logins.sh")))
        .as("%s", read("errors"))
        .isPresent();
    write("review.json", REVIEW);
    write("tokens.csv", read("tokens.csv") + JWT + ",oidc-user,3\n");
    server =
        LocalApiServer.start(
            List.of(
                "--client-ca-file=" + directory.resolve("ca.crt"),
                "--token-auth-file=" + directory.resolve("tokens.csv"),
                "--tls-sni-cert-key="
                    + directory.resolve("sni.crt")
                    + ","
                    + directory.resolve("sni.key")));
    port = server.client().getMasterUrl().getPort();
    write(
        "bundle.crt",
        "# Two authorities\n"
            + read("other-ca.crt")
            + Files.readString(server.kubeconfig().resolveSibling("apiserver.crt")));
    tunnel = new Tunnel(port);
  }

  @AfterAll
  static void stop() throws IOException {
    if (tunnel != null) {
      tunnel.close();
      server.close();
    }
  }

  static Stream<String> rows() throws IOException {
    return resource("kubeconfigs.txt")
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"));
  }

  @ParameterizedTest
  @MethodSource("rows")
  void theServerSeesWhomItSeesForKubectl(String row) throws Exception {
    List<String> cells = Splitter.on('|').trimResults().splitToList(row + "|");
    String outcome = cells.get(2);
    String more = cells.get(3);
    Map<String, String> environment = new HashMap<>();
    if (more.startsWith("env ")) {
      environment.putAll(
          Splitter.on(' ').withKeyValueSeparator('=').split(expand(more.substring(4))));
      more = "";
    }
    environment.put("KUBECONFIG", kubeconfig(cells.get(0), cells.get(1), more));

    Optional<JsonNode> reference = kubectl(environment);
    List<Object> tracesOfKubectl = takeTraces();

    if (outcome.matches("[!~].*")) {
      assertThat(reference.isPresent())
          .as("kubectl logs in: %s", reference)
          .isEqualTo(outcome.startsWith("~"));
      Throwable failure = catchThrowable(() -> trowel(environment));
      assertThat(failure).isNotNull();
      assertThat(Failure.messageOf(failure)).contains(outcome.substring(1));
      assertThat(Throwables.getStackTraceAsString(failure)).doesNotContain("hunter22");
      // Exit code 2 is for a field. Only the server can give the other failures.
      assertThat(failure instanceof UsageException)
          .isEqualTo(!outcome.matches("!(40.|PKIX|wrong.test)"));
    } else {
      assertThat(reference).as("kubectl: %s", read("errors")).isPresent();
      assertThat(reference.get().path("username").asText()).isEqualTo(outcome);
      assertThat(trowel(environment)).isEqualTo(reference.get());
      assertThat(takeTraces()).isEqualTo(tracesOfKubectl);
    }
  }

  @Test
  void theTableHasEveryFieldOfTheFormat() throws IOException {
    var mapper = new ObjectMapper();
    String table = String.join("\n", rows().toList()) + read(kubeconfig("", "$EXEC}", ""));
    Stream.of(
            io.fabric8.kubernetes.api.model.Config.class,
            Cluster.class,
            Context.class,
            AuthInfo.class,
            ExecConfig.class)
        .flatMap(
            type ->
                mapper
                    .getSerializationConfig()
                    .introspect(mapper.constructType(type))
                    .findProperties()
                    .stream())
        .forEach(
            field -> assertThat(table).containsPattern("(?<![\\w-])" + field.getName() + ": "));
  }

  @Test
  void pathsStartFromTheFileThatHasTheEntry() throws Exception {
    Files.createDirectories(directory.resolve("elsewhere"));
    write("elsewhere/its.token", "hunter22-alice");
    String second =
        write(
            "elsewhere/config",
            "users: [{name: v, user: {tokenFile: its.token}}, {name: u, user: {}}]");
    String first =
        write("first", "contexts: [{name: c, context: {cluster: c, user: v, namespace: garden}}]");
    Map<String, String> environment =
        Map.of(
            "KUBECONFIG",
            String.join(
                File.pathSeparator,
                write("empty", ""),
                first,
                kubeconfig("", "token: hunter22-bob", ""),
                second));

    assertThat(kubectl(environment)).contains(trowel(environment));
    try (KubernetesClient client = connect(environment)) {
      assertThat(name(client)).isEqualTo("alice");
      assertThat(client.getNamespace()).isEqualTo("garden");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "expired, p256, p384, p384",
    "expired-bob, bob, alice, alice",
    "stranger, , p384, p384",
    "revoked, , alice, alice"
  })
  void aCredentialThatHasExpiredOrIsRefusedIsRenewed(
      String first, String before, String second, String after) throws IOException {
    write("changing.json", read(first + ".json"));
    try (KubernetesClient client = connect("", "$EXEC args: [changing]}")) {
      if (before == null) {
        assertThatThrownBy(() -> name(client)).hasMessageContaining("401");
      } else {
        assertThat(name(client)).isEqualTo(before);
      }

      write("changing.json", read(second + ".json"));
      assertThat(name(client)).isEqualTo(after);

      String runs = read("changing.runs");
      assertThat(name(client)).isEqualTo(after);
      assertThat(read("changing.runs")).isEqualTo(runs);
    }
  }

  @Test
  void aRequestFailsWhileThePluginDoes() throws IOException {
    write("changing.json", read("expired-bob.json"));
    try (KubernetesClient client = connect("", "$EXEC args: [changing]}")) {
      write("changing.json", "{}");
      assertThatThrownBy(() -> name(client)).hasStackTraceContaining("exec: ./plugin gave neither");

      write("changing.json", read("alice.json"));
      assertThat(name(client)).isEqualTo("alice");
    }
  }

  @Test
  void aWebSocketRenewsARefusedLoginToo() throws IOException {
    write("changing.json", read("revoked.json"));
    try (KubernetesClient client = connect("", "$EXEC args: [changing]}")) {
      write("changing.json", read("alice.json"));

      try (var informer = client.namespaces().inform()) {
        assertThat(informer.isWatching()).isTrue();
      }
    }
  }

  @Test
  void anExpiredTokenIsA401AndNoOutage() throws IOException {
    try (KubernetesClient client = connect("", "token: hunter22-revoked")) {
      for (int i = 0; i < 20; i++) {
        assertThatThrownBy(() -> name(client))
            .isInstanceOfSatisfying(
                KubernetesClientException.class,
                failure -> assertThat(failure.getCode()).isEqualTo(401));
      }
    }
  }

  @Test
  void theAuthoritiesOfTheJdkCountOnlyWhereNoneIsGiven() throws Exception {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    try (InputStream in =
            Files.newInputStream(server.kubeconfig().resolveSibling("apiserver.crt"));
        var out = Files.newOutputStream(directory.resolve("cacerts"))) {
      store.setCertificateEntry(
          "server", CertificateFactory.getInstance("X.509").generateCertificate(in));
      store.store(out, "changeit".toCharArray());
    }
    List<String> options =
        List.of(
            "-Djavax.net.ssl.trustStore=cacerts", "-Djavax.net.ssl.trustStorePassword=changeit");
    String none = write("none", read(kubeconfig("=server: '$SERVER'", "token: hunter22-bob", "")));
    String other =
        kubeconfig(
            "=server: '$SERVER', certificate-authority: other-ca.crt", "token: hunter22-bob", "");

    assertThat(inNewProcess(Map.of(), options, none, other)).hasValue("bob\n");
    assertThat(read("errors")).contains("PKIX");
  }

  @Test
  void aProcessTakesAProxyAndItsPasswordFromItsEnvironment() throws Exception {
    String file =
        kubeconfig(
            "=server: 'https://api.localhost', insecure-skip-tls-verify: true",
            "$EXEC args: [alice]}",
            "");
    takeTraces();

    assertThat(
            inNewProcess(
                Map.of("https_proxy", tunnel.url().replace("//", "//me:p%40ss@")), List.of(), file))
        .hasValue("alice\n");

    assertThat(tunnel.requests.get(0))
        .contains("Basic " + Base64.getEncoder().encodeToString("me:p@ss".getBytes(UTF_8)));
    assertThat(read("errors")).contains("a remark that is no part of the answer");
  }

  /** Prints who the server sees for each kubeconfig. */
  static final class WhoAmI {
    private WhoAmI() {}

    public static void main(String[] files) {
      Logs.configure(Logs.Threshold.ERROR, Logs.Format.TEXT);
      for (String file : files) {
        var flags = new ConnectionFlags();
        flags.kubeconfig = file;
        try (KubernetesClient client = flags.connect()) {
          System.out.println(name(client));
        } catch (KubernetesClientException e) {
          System.err.println(Failure.messageOf(e));
        }
      }
      System.exit(0);
    }
  }

  private static Optional<String> inNewProcess(
      Map<String, String> environment, List<String> options, String... files) throws Exception {
    List<String> line =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path")));
    line.addAll(options);
    line.add(WhoAmI.class.getName());
    line.addAll(List.of(files));
    return run(environment, line.toArray(String[]::new));
  }

  private static Optional<JsonNode> kubectl(Map<String, String> environment) throws Exception {
    takeTraces();
    return run(
            environment,
            LocalApiServer.program("kubectl").orElseThrow().toString(),
            "create",
            "--raw",
            REVIEWS,
            "-f",
            "review.json")
        .map(answer -> userIn(RawJson.of(answer)));
  }

  private static JsonNode trowel(Map<String, String> environment) {
    try (KubernetesClient client = connect(environment)) {
      return user(client);
    }
  }

  private static KubernetesClient connect(String cluster, String user) throws IOException {
    return connect(Map.of("KUBECONFIG", kubeconfig(cluster, user, "")));
  }

  private static KubernetesClient connect(Map<String, String> environment) {
    return new ConnectionFlags().connect(environment, directory.resolve("no-pod"), http -> {});
  }

  private static String name(KubernetesClient client) {
    return user(client).path("username").asText();
  }

  private static JsonNode user(KubernetesClient client) {
    return userIn(
        RawJson.of(
            ApiClient.of(client)
                .withoutRepeats()
                .send("POST", REVIEWS, "application/json", REVIEW)));
  }

  private static JsonNode userIn(RawJson review) {
    return review.as(JsonNode.class).at("/status/userInfo");
  }

  /** What the plugin was told and where the proxy was asked to connect, since the last call. */
  private static List<Object> takeTraces() throws IOException {
    List<Object> traces =
        new ArrayList<>(
            tunnel.requests.stream().map(head -> head.lines().findFirst()).distinct().toList());
    tunnel.requests.clear();
    if (Files.exists(directory.resolve("told"))) {
      traces.add(
          read("told").startsWith("{\"info\": {")
              ? RawJson.of(read("told")).as(JsonNode.class)
              : read("told"));
      Files.delete(directory.resolve("told"));
    }
    return traces;
  }

  private static String kubeconfig(String cluster, String user, String more) throws IOException {
    return write(
        "config",
        expand(
            """
            # In YAML's flow style.
            {current-context: c, contexts: [{name: c, context: {cluster: c, user: u, %s}}],
             clusters: [{name: c, cluster: {%s}}], users: [{name: u, user: {%s}}], %s}
            """
                .formatted(
                    more.startsWith("^") ? "" : more,
                    cluster.startsWith("=")
                        ? cluster.substring(1)
                        : "server: '$SERVER', certificate-authority: bundle.crt, " + cluster,
                    user,
                    more.startsWith("^") ? more.substring(1) : "")));
  }

  private static String expand(String text) throws IOException {
    String expanded =
        text.replace(
                "$EXEC",
                "exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: ./plugin,")
            .replace("$SERVER", "https://127.0.0.1:$PORT")
            .replace("$PORT", Integer.toString(port))
            .replace("$PROXY", tunnel.url())
            .replace("$JWT", JWT);
    for (Matcher file = Pattern.compile("<(.+?)>").matcher(text); file.find(); ) {
      expanded =
          expanded.replace(
              file.group(),
              Base64.getEncoder().encodeToString(read(file.group(1)).getBytes(UTF_8)));
    }
    return expanded;
  }

  /** What a program prints, if it succeeds. Its standard error goes to the file "errors". */
  private static Optional<String> run(Map<String, String> environment, String... line)
      throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(line)
            .directory(directory.toFile())
            .redirectError(directory.resolve("errors").toFile());
    builder.environment().keySet().removeIf(name -> name.matches("(?i).*_proxy|KUBE.*"));
    builder.environment().put("HOME", directory.toString());
    builder.environment().putAll(environment);
    Process process = builder.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return process.waitFor() == 0 ? Optional.of(output) : Optional.empty();
  }

  private static String resource(String name) throws IOException {
    return Resources.toString(KubectlComparisonTest.class.getResource(name), UTF_8);
  }

  private static String read(String name) throws IOException {
    return Files.readString(directory.resolve(name));
  }

  private static String write(String name, String content) throws IOException {
    return Files.writeString(directory.resolve(name), content).toString();
  }
}
