package dev.trowel.core.admission;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.trowel.core.internal.shared.name.Names.LABEL;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.core.internal.shared.options.Copyable;
import dev.trowel.core.internal.shared.time.Durations;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.security.KeyPair;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Says where an extension's webhooks listen, how API servers reach them, and where their
 * certificates are kept. The runner builds the settings from its flags. Immutable; each {@code
 * with} method returns a copy, and refuses a wrong value with an {@link IllegalArgumentException}.
 */
@CheckReturnValue
public final class WebhookSettings extends Copyable<WebhookSettings> {
  private static final Pattern HOST = Pattern.compile("[-\\w.]{1,253}");

  /** How API servers reach the webhooks. */
  public enum Mode {
    /** By a reference to the Service {@link #fullName}. Shoots use the Service's host name. */
    SERVICE,
    /** By the Service's host name. */
    URL_SERVICE,
    /** By {@link #url}. */
    URL
  }

  private final String extension;
  private boolean runtimeInstance;
  private String host = "";
  private int port = 443;
  private OptionalInt servicePort = OptionalInt.empty();
  private Mode mode = Mode.SERVICE;
  private String url = "";
  private String namespace = "";
  private String ownerNamespace = "";
  private Set<String> disabled = Set.of();
  private boolean selfHostedShoot;
  private @Nullable KubernetesClient garden;
  private Clock clock = Clock.systemUTC();
  private Duration interval = Duration.ofMinutes(5);
  private Duration caValidity = Duration.ofDays(30);
  private @Nullable Supplier<KeyPair> keys;

  private WebhookSettings(String extension) {
    this.extension = extension;
  }

  /** The defaults for an extension, such as {@code provider-acme}: port 443, behind a Service. */
  public static WebhookSettings named(String extension) {
    checkArgument(
        extension.matches(LABEL + "(\\." + LABEL + ")*"),
        "\"%s\" cannot name webhooks; use lower-case letters, digits and -",
        extension);
    return new WebhookSettings(extension);
  }

  /**
   * Whether this is the instance that gardener-operator runs for the garden's runtime cluster. Its
   * name ends in {@code -runtime}, and it leaves shoots to the seed's instance.
   */
  public WebhookSettings withRuntimeInstance(boolean runtime) {
    return copyWith(copy -> copy.runtimeInstance = runtime);
  }

  /** The address to listen on. By default it is empty, which stands for all. */
  public WebhookSettings withHost(String address) {
    return copyWith(copy -> copy.host = requireNonNull(address, "address"));
  }

  /** The port to listen on. With 0 a free one is taken. */
  public WebhookSettings withPort(int number) {
    checkArgument(number >= 0 && number <= 65_535, "%s is not a port", number);
    return copyWith(copy -> copy.port = number);
  }

  /** The port of the Service. By default it is the listener's. */
  public WebhookSettings withServicePort(int number) {
    checkArgument(number > 0 && number <= 65_535, "%s is not a port", number);
    return copyWith(copy -> copy.servicePort = OptionalInt.of(number));
  }

  /** How API servers reach the webhooks. */
  public WebhookSettings withMode(Mode way) {
    return copyWith(copy -> copy.mode = requireNonNull(way, "mode"));
  }

  /**
   * Chooses {@link Mode#URL} and its {@code host[:port]}. If no port is given and the listener
   * takes a free one, the listener's port is added.
   */
  public WebhookSettings withUrl(String hostAndPort) {
    checkArgument(
        isHostAndPort(hostAndPort),
        "\"%s\" is not host[:port]; leave out the scheme and the path",
        hostAndPort);
    return copyWith(copy -> copy.url = hostAndPort).withMode(Mode.URL);
  }

  /**
   * The namespace of the Service and of the certificates' Secrets. Without one, as by default, the
   * certificates are kept in memory, which suits a single replica in development.
   */
  public WebhookSettings withNamespace(String name) {
    return copyWith(copy -> copy.namespace = namespaceName(name));
  }

  /** The Namespace that owns the configurations. The empty name stands for {@link #namespace}. */
  public WebhookSettings withOwnerNamespace(String name) {
    return copyWith(copy -> copy.ownerNamespace = namespaceName(name));
  }

  /** The names of webhooks that are neither served nor registered; {@code *} stands for all. */
  public WebhookSettings withDisabled(Collection<String> webhooks) {
    return copyWith(copy -> copy.disabled = ImmutableSortedSet.copyOf(webhooks));
  }

  /** Whether the cluster is its own shoot, so that it gets the webhooks for shoots too. */
  public WebhookSettings withSelfHostedShoot(boolean selfHosted) {
    return copyWith(copy -> copy.selfHostedShoot = selfHosted);
  }

  /**
   * Registers the webhooks in the garden, and sends their look-ups there. The certificates stay in
   * the cluster that the server is started on. The client is never closed.
   */
  public WebhookSettings withGarden(KubernetesClient client) {
    return copyWith(copy -> copy.garden = requireNonNull(client, "client"));
  }

  /** The clock by which certificates are issued and renewed. By default the system's. */
  public WebhookSettings withClock(Clock time) {
    return copyWith(copy -> copy.clock = requireNonNull(time, "clock"));
  }

  /**
   * How often certificates and configurations are checked, and how long a new CA is published
   * before it is used. By default 5 minutes. It is real time, whatever the clock says.
   */
  public WebhookSettings withInterval(Duration period) {
    return copyWith(copy -> copy.interval = Durations.requirePositive("the interval", period));
  }

  /**
   * How long a CA is valid: 12 to 3650 days, by default 30. A CA is renewed after 80% of its
   * validity, or 10 days before its end, whichever comes first.
   */
  public WebhookSettings withCaValidity(Duration life) {
    checkArgument(
        life.toDays() >= 12 && life.toDays() <= 3650,
        "the CA's validity must be 12 to 3650 days, but is %s",
        life);
    return copyWith(copy -> copy.caValidity = life);
  }

  /** The source of RSA keys. By default each is new and has 3072 bits, which is slow for tests. */
  public WebhookSettings withKeys(Supplier<KeyPair> source) {
    return copyWith(copy -> copy.keys = requireNonNull(source, "source"));
  }

  /** The extension's name, with {@code -runtime} for the runtime instance. */
  public String name() {
    return runtimeInstance ? extension + "-runtime" : extension;
  }

  /** The name of the Service and the configurations, such as {@code gardener-extension-acme}. */
  public String fullName() {
    return name().startsWith("gardener-") ? name() : "gardener-extension-" + name();
  }

  /** See {@link #withRuntimeInstance}. */
  public boolean isRuntimeInstance() {
    return runtimeInstance;
  }

  /** See {@link #withHost}. */
  public String host() {
    return host;
  }

  /** See {@link #withPort}. */
  public int port() {
    return port;
  }

  /** See {@link #withServicePort}. */
  public OptionalInt servicePort() {
    return servicePort;
  }

  /** See {@link #withMode}. */
  public Mode mode() {
    return mode;
  }

  /** See {@link #withUrl}. Empty if there is none. */
  public String url() {
    return url;
  }

  /** See {@link #withNamespace}. Empty if there is none. */
  public String namespace() {
    return namespace;
  }

  /** See {@link #withOwnerNamespace}. Empty if there is none. */
  public String ownerNamespace() {
    return ownerNamespace.isEmpty() ? namespace : ownerNamespace;
  }

  /** Whether the webhook of this name is to be served. */
  public boolean isEnabled(String webhook) {
    return !disabled.contains("*") && !disabled.contains(webhook);
  }

  /** See {@link #withSelfHostedShoot}. */
  public boolean isSelfHostedShoot() {
    return selfHostedShoot;
  }

  /** See {@link #withGarden}. */
  public Optional<KubernetesClient> garden() {
    return Optional.ofNullable(garden);
  }

  /** See {@link #withClock}. */
  public Clock clock() {
    return clock;
  }

  /** See {@link #withInterval}. */
  public Duration interval() {
    return interval;
  }

  /** See {@link #withCaValidity}. */
  public Duration caValidity() {
    return caValidity;
  }

  /** See {@link #withKeys}. */
  public Optional<Supplier<KeyPair>> keys() {
    return Optional.ofNullable(keys);
  }

  /**
   * Checks that these settings can serve the webhooks with the given names.
   *
   * @throws IllegalArgumentException if a disabled name is unknown, or an enabled webhook would
   *     have no address
   */
  public void check(List<String> webhooks) {
    for (String name : disabled) {
      checkArgument(
          name.equals("*") || webhooks.contains(name),
          "cannot disable unknown webhook \"%s\"; the known ones are %s",
          name,
          String.join(", ", webhooks));
    }
    if (webhooks.stream().anyMatch(this::isEnabled)) {
      checkArgument(
          mode != Mode.URL || !url.isEmpty(),
          "the webhooks' mode is url, but there is no URL; pass --webhook-config-url");
      checkArgument(
          mode == Mode.URL || !namespace.isEmpty(),
          "the webhooks' Service has no namespace; pass --webhook-config-namespace, or"
              + " --webhook-config-mode=url with --webhook-config-url, or --disable-webhooks=*");
    }
  }

  private static boolean isHostAndPort(String text) {
    try {
      HostAndPort parsed = HostAndPort.fromString(text);
      return parsed.getPortOrDefault(443) > 0
          && (HOST.matcher(parsed.getHost()).matches()
              || InetAddresses.isInetAddress(parsed.getHost()));
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private static String namespaceName(String name) {
    checkArgument(name.isEmpty() || name.matches(LABEL), "\"%s\" cannot name a namespace", name);
    return name;
  }
}
