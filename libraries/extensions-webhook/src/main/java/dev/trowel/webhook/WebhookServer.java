package dev.trowel.webhook;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Comparators;
import dev.trowel.components.managed.ManagedResource;
import dev.trowel.core.admission.WebhookSet;
import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.client.Access;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.reconcile.WorkQueue;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.webhook.Webhook.Target;
import dev.trowel.webhook.internal.Caller;
import dev.trowel.webhook.internal.https.HttpsListener;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves and registers an extension's webhooks, and keeps their certificates. Start it like any
 * controller. Each replica serves, and is ready once it has a certificate. The leader writes the
 * configurations and rotates the CA, and is ready once the seed has the configurations.
 *
 * <p>An instance stands for one replica: it can be started again, but not twice at a time.
 *
 * <pre>{@code
 * WebhookSettings settings = WebhookSettings.named("acme").withNamespace("acme").withPort(10250);
 * Controllers.start(client, WebhookServer.of(settings, webhook));
 * }</pre>
 */
public final class WebhookServer implements Controller {
  private static final Logger LOG = LoggerFactory.getLogger(WebhookServer.class);

  /** What {@link #serve} has set up. */
  private record Service(HttpsListener listener, ServerCertificates certificates) {}

  private final WebhookSettings settings;
  private final List<Webhook> enabled;
  private final List<ShootWebhooks> handles;

  /** Set only by the test kit, whose API servers have no Pods to be recognized by. */
  private @Nullable Caller knownCaller;

  private volatile @Nullable Service service;

  /** Wakes the publisher while this replica leads. */
  private volatile Runnable onLostSecret = () -> {};

  private WebhookServer(WebhookSettings settings, List<Webhook> all, List<ShootWebhooks> handles) {
    this.settings = settings;
    this.enabled = all.stream().filter(webhook -> settings.isEnabled(webhook.name())).toList();
    this.handles = handles;
  }

  /** Works like {@link #of(WebhookSettings, List)}. */
  public static WebhookServer of(WebhookSettings settings, WebhookSet... webhooks) {
    return of(settings, List.of(webhooks));
  }

  /**
   * Returns a server for {@link Webhook}s and at most one {@link ShootWebhooks}. If all are
   * disabled it opens no port, and only removes the configurations that it has left in the seed and
   * in shoots.
   *
   * @throws IllegalArgumentException if two have the same name or path, if one for shoots is not in
   *     a {@link ShootWebhooks}, or if the settings do not fit
   */
  public static WebhookServer of(WebhookSettings settings, List<? extends WebhookSet> webhooks) {
    List<Webhook> all = webhooks.stream().flatMap(WebhookServer::members).toList();
    requireDistinct(all, "name", Webhook::name);
    requireDistinct(all, "path", Webhook::path);
    settings.check(all.stream().map(Webhook::name).toList());
    List<ShootWebhooks> handles =
        webhooks.stream()
            .filter(ShootWebhooks.class::isInstance)
            .map(ShootWebhooks.class::cast)
            .toList();
    checkArgument(
        handles.size() <= 1,
        "a shoot's configurations travel in one ManagedResource; put all its webhooks into one"
            + " ShootWebhooks");
    for (Webhook webhook : all) {
      checkArgument(
          webhook.target() != Target.SHOOT
              || !handles.isEmpty()
              || !settings.isEnabled(webhook.name())
              || settings.isSelfHostedShoot(),
          "no shoot would call the %s; wrap it in ShootWebhooks",
          webhook);
    }
    return new WebhookServer(settings, all, handles);
  }

  /** Has the server take each request to come from one caller. */
  WebhookServer calledBy(Caller caller) {
    knownCaller = caller;
    return this;
  }

  /**
   * Returns the port that the server listens on. If the settings say 0, this is the port that was
   * chosen.
   *
   * @throws IllegalStateException if it has not been started, or all webhooks are disabled
   */
  public int port() {
    return service().listener().port();
  }

  @Override
  public String name() {
    return "webhooks";
  }

  @Override
  public List<Class<? extends HasMetadata>> kinds() {
    return delivery().isPresent() ? List.of(ManagedResource.class) : List.of();
  }

  @Override
  public void serve(Setup replica) {
    if (enabled.isEmpty()) {
      return;
    }
    ApiClient caller = settings.garden().map(ApiClient::of).orElseGet(replica::client);
    Caller known = knownCaller;
    Function<InetAddress, Caller> callers =
        known == null ? RemoteCaller.byAddress(replica, caller) : address -> known;
    HttpsListener listener = new Endpoints(replica, callers, enabled).listen(replica, address());
    ServerCertificates certificates = new ServerCertificates(settings, listener::use);
    service = new Service(listener, certificates);
    SeedConfigurations configurations = new SeedConfigurations(registration());
    List<Access> needed = configurations.access();
    if (settings.garden().isPresent()) {
      requireInGarden(caller, needed);
    } else {
      needed.forEach(replica::require);
    }
    WorkQueue reloads =
        replica.queue(
            queue("webhook-certificate-reloader"),
            pass -> {
              certificates.reload(pass.client(), () -> configurations.published(caller));
              return Outcome.after(settings.interval());
            });
    reloads.add(key());
    if (certificates.areStored()) {
      replica.require(
          Access.to(Kinds.SECRETS, "get", "list", "create", "patch", "delete")
              .in(settings.namespace()));
      // The watch only spares a replica the wait for its next look.
      replica
          .cache(
              certificates.secrets().untyped(), Cache.Option.OPTIONAL, Cache.Option.IN_BACKGROUND)
          .listen(
              (before, after) -> {
                if (after == null) {
                  onLostSecret.run();
                } else if (certificates.isCertificate(after)) {
                  reloads.add(key());
                }
              });
    }
  }

  @Override
  public void install(Setup setup) {
    handles.forEach(handle -> handle.connect(settings, delivery().isPresent()));
    if (!hasShootWebhooks() && !settings.isRuntimeInstance()) {
      handles.forEach(
          handle ->
              setup.queue(queue("webhook-withdrawal"), pass -> withdraw(handle, pass)).add(key()));
    }
    QueueOptions options = queue("webhook-certificate");
    if (enabled.isEmpty()) {
      SeedConfigurations leftOver = new SeedConfigurations(new Registration(settings, enabled, 0));
      setup
          .queue(
              options,
              pass -> {
                leftOver.deleteUnused(Publisher.callingCluster(settings, pass));
                return Outcome.done();
              })
          .add(key());
      return;
    }
    if (delivery().isPresent()) {
      ShootWebhooks.access().forEach(setup::require);
    }
    Publisher publisher = new Publisher(registration(), service().certificates(), delivery());
    setup.readyOnlyIf(publisher::hasRegistered, "the webhooks are not registered yet");
    WorkQueue publications = setup.queue(options, publisher::publish);
    publications.add(key());
    onLostSecret = () -> publications.add(key());
  }

  /** Takes disabled webhooks out of the shoots, which would go on calling what nobody serves. */
  private static Outcome withdraw(ShootWebhooks handle, Pass pass) {
    List<String> denied =
        ShootWebhooks.access().stream()
            .flatMap(access -> access.deniedTo(pass.client()).stream())
            .toList();
    if (denied.isEmpty()) {
      handle.updateAll(pass, List.of());
    } else {
      // A chart need not grant anything for webhooks that it has never enabled.
      LOG.warn("Disabled webhooks cannot be taken out of shoots without permission to {}", denied);
    }
    return Outcome.done();
  }

  /** What brings the configurations to the shoots, if this instance has any for them. */
  private Optional<ShootWebhooks> delivery() {
    return handles.stream()
        .findFirst()
        .filter(handle -> hasShootWebhooks() && !settings.isRuntimeInstance());
  }

  private boolean hasShootWebhooks() {
    return enabled.stream().anyMatch(webhook -> webhook.target() == Target.SHOOT);
  }

  private Registration registration() {
    return new Registration(settings, enabled, port());
  }

  private Service service() {
    Service started = service;
    checkState(started != null, "the webhook server does not listen");
    return started;
  }

  private InetSocketAddress address() {
    return settings.host().isEmpty()
        ? new InetSocketAddress(settings.port())
        : new InetSocketAddress(settings.host(), settings.port());
  }

  private ObjectKey key() {
    return new ObjectKey(settings.namespace(), settings.fullName());
  }

  private QueueOptions queue(String name) {
    Duration longest = settings.interval();
    return QueueOptions.named(name)
        .withWorkers(1)
        .withBackoff(Comparators.min(Duration.ofMillis(100), longest), longest);
  }

  private static void requireInGarden(ApiClient garden, List<Access> needed) {
    try {
      String denied =
          needed.stream()
              .flatMap(access -> access.deniedTo(garden).stream())
              .collect(joining("; "));
      checkState(denied.isEmpty(), "missing permissions at %s: %s", garden.server(), denied);
    } catch (KubernetesClientException e) {
      throw new IllegalStateException("cannot use the garden: " + Failure.messageOf(e), e);
    }
  }

  private static Stream<Webhook> members(WebhookSet set) {
    if (set instanceof ShootWebhooks several) {
      return several.webhooks().stream();
    }
    checkArgument(set instanceof Webhook, "%s does not come from Webhooks", set);
    return Stream.of((Webhook) set);
  }

  private static void requireDistinct(
      List<Webhook> all, String what, Function<Webhook, String> of) {
    Set<String> seen = new HashSet<>();
    for (Webhook webhook : all) {
      checkArgument(
          seen.add(of.apply(webhook)), "two webhooks have the %s %s", what, of.apply(webhook));
    }
  }
}
