package dev.trowel.core.kubeconfig;

import static com.google.common.base.Strings.nullToEmpty;

import com.google.common.base.Strings;
import com.google.common.net.HostAndPort;
import com.google.errorprone.annotations.CheckReturnValue;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Makes clients from a kubeconfig. A client gets the same identity and the same connection as
 * kubectl would; a kubeconfig for which this is impossible is refused. Immutable and thread-safe.
 *
 * <p>A refusal is an {@link IllegalArgumentException} that names the entry and the field, and never
 * quotes a credential. fabric8's system properties and environment variables have no effect.
 */
public final class Kubeconfig {
  /** Where a pod finds the credentials of its service account. */
  public static final Path SERVICE_ACCOUNT =
      Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

  private final ChosenContext selection;
  private final String server;
  private final Map<String, String> environment;

  private Kubeconfig(ChosenContext selection, String server, Map<String, String> environment) {
    this.selection = selection;
    this.server = server;
    this.environment = environment;
  }

  private Kubeconfig(ChosenContext selection, Map<String, String> environment) {
    this(selection, nullToEmpty(selection.cluster().value().getServer()), environment);
  }

  /** Reads the current context of the user's own file, which may run programs. */
  public static Kubeconfig fromFile(Path file) {
    return fromFiles(List.of(file), "");
  }

  /**
   * Reads the user's own files, which may run programs. Where they disagree, the first one wins.
   *
   * @param context the context to use; empty for the current one
   */
  public static Kubeconfig fromFiles(List<Path> files, String context) {
    return new Kubeconfig(ChosenContext.of(Document.read(files), context), System.getenv());
  }

  /**
   * Reads a kubeconfig that someone else wrote, such as one from a Secret. It may not run a program
   * or impersonate, and the proxy variables of this process do not apply to it.
   *
   * @param mayNameFiles whether it may take a token, key or certificate from a file of this machine
   */
  public static Kubeconfig fromUntrusted(String text, boolean mayNameFiles) {
    Document document = Document.untrusted(text, mayNameFiles);
    return new Kubeconfig(ChosenContext.of(List.of(document), ""), Map.of());
  }

  /** The cluster that this process runs in, with its pod's service account; empty outside a pod. */
  public static Optional<Kubeconfig> inCluster() {
    return inCluster(System.getenv(), SERVICE_ACCOUNT);
  }

  /**
   * The cluster that {@code KUBERNETES_SERVICE_HOST} names in an environment, with the files {@code
   * token} and {@code ca.crt} of a directory; empty if the variable or the token is missing.
   */
  public static Optional<Kubeconfig> inCluster(
      Map<String, String> environment, Path serviceAccount) {
    String host = environment.get("KUBERNETES_SERVICE_HOST");
    if (host == null || !Files.exists(serviceAccount.resolve("token"))) {
      return Optional.empty();
    }
    int port = Integer.parseInt(environment.getOrDefault("KUBERNETES_SERVICE_PORT", "443"));
    var cluster = new Cluster();
    cluster.setServer("https://" + HostAndPort.fromParts(host, port));
    cluster.setCertificateAuthority("ca.crt");
    var user = new AuthInfo();
    user.setTokenFile("token");
    return Optional.of(
        new Kubeconfig(
            ChosenContext.of("the service account", cluster, user, serviceAccount),
            Map.copyOf(environment)));
  }

  /** A server that needs no login, such as that of {@code kubectl proxy}. */
  public static Kubeconfig anonymous(String server) {
    return new Kubeconfig(
        ChosenContext.of("the cluster", new Cluster(), new AuthInfo(), Path.of("")),
        server,
        System.getenv());
  }

  /** A copy with another address for the API server, such as {@code https://127.0.0.1:6443}. */
  @CheckReturnValue
  public Kubeconfig withServer(String url) {
    return new Kubeconfig(selection, url, environment);
  }

  /** A copy that takes {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY} from a map. */
  @CheckReturnValue
  public Kubeconfig withProxyVariables(Map<String, String> variables) {
    return new Kubeconfig(selection, server, Map.copyOf(variables));
  }

  /** Whether the user has a token, a certificate, a password or a plugin to log in with. */
  public boolean hasCredentials() {
    AuthInfo user = selection.user().value();
    return Login.isStated(user) || user.getExec() != null || user.getAuthProvider() != null;
  }

  /**
   * A new client, which the caller must close. An exec plugin runs now, and again whenever its
   * credential has expired or is refused. No request is sent yet.
   *
   * @throws IllegalArgumentException if a field cannot be used, or the plugin fails
   */
  public KubernetesClient connect() {
    return connect(settings -> {}, http -> {});
  }

  /**
   * A new client with adjustments, which the caller must close.
   *
   * @param settings changes such things as time limits and retries
   * @param http adds interceptors
   * @throws IllegalArgumentException if a field cannot be used, or an exec plugin fails
   */
  public KubernetesClient connect(Consumer<Config> settings, Consumer<HttpClient.Builder> http) {
    var route = new Route(selection.cluster(), server, environment);
    var headers = new Headers(selection);
    Config config = route.config();
    config.setNamespace(Strings.emptyToNull(selection.namespace()));
    Login login = route.carriesCredentials() ? Login.of(selection, route, config) : Login.NONE;
    settings.accept(config);
    Credential first = login.source().get();
    var builder = new KubernetesClientBuilder().withConfig(config);
    builder.withHttpClientFactory(
        login.renews() ? new Renewal(login.source(), first, route, config) : Route.clients(config));
    KubernetesClient client;
    try {
      client =
          builder
              .withHttpClientBuilderConsumer(
                  transport -> {
                    route.secure(transport, first.certificate());
                    http.accept(transport.addOrReplaceInterceptor("kubeconfig", headers));
                  })
              .build();
    } catch (KubernetesClientException e) {
      throw route.explain(e);
    }
    if (first.certificate() != null) {
      // For callers that pass the settings on. Any earlier, fabric8 would try to read the key.
      first.certificate().describeIn(config);
    }
    return client;
  }
}
