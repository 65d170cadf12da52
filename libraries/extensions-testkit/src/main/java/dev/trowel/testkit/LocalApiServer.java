package dev.trowel.testkit;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.kubeconfig.Kubeconfig;
import dev.trowel.testkit.internal.Crds;
import dev.trowel.testkit.internal.Polling;
import dev.trowel.testkit.internal.server.Binaries;
import dev.trowel.testkit.internal.server.Downloads;
import dev.trowel.testkit.internal.server.ServerFiles;
import dev.trowel.testkit.internal.server.ServerFlags;
import dev.trowel.testkit.internal.server.TetheredProcess;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.utils.TokenRefreshInterceptor;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A real {@code etcd} and {@code kube-apiserver} on loopback, with RBAC and nothing else: no
 * controller manager, no nodes. They end with the JVM, even a killed one. It needs Linux or macOS.
 *
 * <p>The programs come from {@code $KUBEBUILDER_ASSETS}, else {@code PATH}, else {@code
 * ~/.cache/trowel}. The cache fills itself once: from conda-forge if {@code micromamba} is
 * installed, otherwise from the envtest release. {@code TROWEL_DOWNLOAD=false} forbids the
 * download.
 */
public final class LocalApiServer implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofMinutes(2);
  private static final int START_ATTEMPTS = 3;

  private static final Supplier<Optional<String>> UNAVAILABLE =
      Suppliers.memoize(
          () -> {
            try {
              Binaries.locate(System.getenv(), Downloads.available(System.getenv()));
              return Optional.empty();
            } catch (IOException e) {
              return Optional.of(Failure.messageOf(e));
            }
          });

  private static final Supplier<LocalApiServer> SHARED =
      Suppliers.memoize(
          () -> {
            LocalApiServer server = start();
            Splitter.on(CharMatcher.anyOf("," + File.pathSeparator))
                .trimResults()
                .omitEmptyStrings()
                .split(System.getProperty("trowel.crds", ""))
                .forEach(directory -> Crds.installFrom(server.client(), Path.of(directory)));
            return server;
          });

  private final Deque<TetheredProcess> processes = new ArrayDeque<>();
  private final Supplier<KubernetesClient> client = Suppliers.memoize(this::connect);
  private final Supplier<HttpClient> anonymous = Suppliers.memoize(this::connectAnonymously);
  private final String token = UUID.randomUUID().toString();
  private final List<String> apiServerFlags;
  private final ServerFiles files;
  private final int port;
  private final Path kubeconfig;
  private final Path signingKey;
  private final String etcd;
  private final Supplier<ApiClient> etcdClient;

  /** With a host, it uses that server's etcd and signing key. */
  private LocalApiServer(List<String> flags, @Nullable LocalApiServer host)
      throws IOException, GeneralSecurityException {
    Path directory = Files.createTempDirectory("trowel-apiserver");
    files = new ServerFiles(directory);
    List<Integer> ports = freePorts();
    port = ports.get(0);
    kubeconfig = files.writeKubeconfig("admin", address(), token);
    signingKey = host == null ? files.writeSigningKey() : host.signingKey;
    Path tokens = files.writeTokens(token, ServerFlags.tokenFilesIn(flags));
    etcd = host == null ? launchEtcd(ports.get(1), ports.get(2)) : host.etcd;
    etcdClient = Suppliers.memoize(() -> ApiClient.of(connectWith(etcd, "")));
    apiServerFlags = ServerFlags.apiServer(etcd, port, directory, tokens, signingKey, flags);
    // The files outlive a restart of the server, so they are tied to a process of their own.
    processes.push(new TetheredProcess(directory, List.of("sleep", "2147483647")));
    launchApiServer();
  }

  /**
   * Returns why no server can be started on this machine, if so. The first call may download the
   * programs.
   */
  public static Optional<String> whyUnavailable() {
    return UNAVAILABLE.get();
  }

  /**
   * Returns the one server of this JVM, started on first use. Do not close it. If the system
   * property {@code trowel.crds} names directories, separated by commas or colons, the CRDs in them
   * are installed and take the place of the kit's own.
   */
  public static LocalApiServer shared() {
    return SHARED.get();
  }

  /**
   * Starts a further server, and waits until it is ready.
   *
   * @throws IllegalStateException if the programs cannot be had, or do not start
   */
  public static LocalApiServer start() {
    return start(List.of());
  }

  /**
   * Starts a further server with more flags for {@code kube-apiserver}, such as {@code
   * --client-ca-file}, and waits until it is ready. The users of a {@code --token-auth-file=FILE}
   * are added to the administrator.
   *
   * @throws IllegalStateException if the programs cannot be had, or do not start
   */
  public static LocalApiServer start(List<String> flags) {
    return start(flags, null);
  }

  /** Starts a server that keeps its objects in this one's etcd, under another prefix. */
  LocalApiServer startSibling(String prefix) {
    return start(List.of("--etcd-prefix=" + prefix), this);
  }

  private static LocalApiServer start(List<String> flags, @Nullable LocalApiServer host) {
    checkState(whyUnavailable().isEmpty(), "%s", whyUnavailable().orElse(""));
    // Another program can take a port between our choosing it and the server's binding it.
    for (int attempt = 1; ; attempt++) {
      LocalApiServer server;
      try {
        server = new LocalApiServer(flags, host);
      } catch (IOException | GeneralSecurityException e) {
        throw new IllegalStateException("the API server could not be started", e);
      }
      if (server.awaitReady()) {
        return server;
      }
      String output =
          server.processes.stream().map(TetheredProcess::lastOutput).collect(joining("\n"));
      server.processes.forEach(TetheredProcess::close);
      checkState(
          attempt < START_ATTEMPTS && output.contains("address already in use"),
          "the API server did not start:\n%s",
          output);
    }
  }

  /**
   * Returns where {@code etcd}, {@code kube-apiserver} or {@code kubectl} is, if it has been found
   * or fetched.
   */
  public static Optional<Path> program(String name) {
    try {
      return whyUnavailable().isPresent()
          ? Optional.empty()
          : Binaries.find(Binaries.locate(System.getenv(), List.of()), name);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns an administrator's client. It is closed with the server. */
  public KubernetesClient client() {
    return client.get();
  }

  /** Returns an administrator's kubeconfig. */
  public Path kubeconfig() {
    return kubeconfig;
  }

  /**
   * Returns a kubeconfig for an existing ServiceAccount, to test with no more than its permissions.
   */
  public Path kubeconfigFor(String namespace, String serviceAccount) {
    String token =
        client()
            .serviceAccounts()
            .inNamespace(namespace)
            .withName(serviceAccount)
            .tokenRequest()
            .getStatus()
            .getToken();
    return files.writeKubeconfig(namespace + "." + serviceAccount, address(), token);
  }

  /** Kills {@code kube-apiserver}, runs an action while it is away, and starts it again. */
  public void restart(Runnable meanwhile) {
    processes.pop().close();
    try {
      meanwhile.run();
    } finally {
      launchApiServer();
    }
    checkState(
        awaitReady(), "the API server did not start again:\n%s", processes.element().lastOutput());
  }

  /** Ends both programs and removes their files. */
  @Override
  public void close() {
    if (!hasExited()) {
      client().close();
    }
    processes.forEach(TetheredProcess::close);
  }

  String address() {
    return "https://127.0.0.1:" + port;
  }

  /** A connection that has no credentials of its own, and repeats no request. */
  HttpClient anonymous() {
    return anonymous.get();
  }

  Path kubeconfigThrough(int proxyPort) {
    return files.writeKubeconfig("proxy-" + proxyPort, "http://127.0.0.1:" + proxyPort, token);
  }

  /** The file with the certificates that a client must trust. */
  Path authority() {
    return files.authority();
  }

  /** A client for etcd's JSON gateway. */
  ApiClient etcd() {
    return etcdClient.get();
  }

  /** A new client with a token, for this server or a proxy of it. */
  KubernetesClient connectWith(String address, String bearer) {
    return Kubeconfig.fromFile(files.writeKubeconfig(UUID.randomUUID().toString(), address, bearer))
        .connect();
  }

  private KubernetesClient connect() {
    return Kubeconfig.fromFile(kubeconfig).connect();
  }

  private HttpClient connectAnonymously() {
    return Kubeconfig.fromFile(kubeconfig)
        .connect(config -> config.setRequestRetryBackoffLimit(0), http -> {})
        .getHttpClient()
        .newBuilder()
        .addOrReplaceInterceptor(TokenRefreshInterceptor.NAME, null)
        .build();
  }

  /** Returns its address. */
  private String launchEtcd(int clientPort, int peerPort) throws IOException {
    Path data = Files.createTempDirectory("trowel-etcd");
    String clients = "http://127.0.0.1:" + clientPort;
    launch("etcd", ServerFlags.etcd(data, clients, "http://127.0.0.1:" + peerPort), data);
    return clients;
  }

  private void launchApiServer() {
    try {
      launch("kube-apiserver", apiServerFlags, Files.createTempDirectory(files.directory(), "run"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void launch(String name, List<String> flags, Path scratch) throws IOException {
    Stream<String> program = Stream.of(program(name).orElseThrow().toString());
    processes.push(new TetheredProcess(scratch, Stream.concat(program, flags.stream()).toList()));
  }

  private boolean awaitReady() {
    return Polling.until(START_LIMIT, () -> hasExited() || isReady()) && !hasExited();
  }

  private boolean hasExited() {
    return !processes.stream().allMatch(TetheredProcess::isAlive);
  }

  private boolean isReady() {
    if (!files.hasAuthority()) {
      return false;
    }
    try {
      ApiClient.of(client()).withoutRepeats().send("GET", "/readyz", "application/json", null);
      return true;
    } catch (KubernetesClientException notYet) {
      return false;
    }
  }

  private static List<Integer> freePorts() throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket a = new ServerSocket(0, 1, loopback);
        ServerSocket b = new ServerSocket(0, 1, loopback);
        ServerSocket c = new ServerSocket(0, 1, loopback)) {
      return List.of(a.getLocalPort(), b.getLocalPort(), c.getLocalPort());
    }
  }
}
