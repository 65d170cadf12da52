package dev.trowel.spring;

import dev.trowel.core.admission.WebhookSet;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.core.internal.shared.host.Connection;
import dev.trowel.core.internal.shared.host.Endpoint;
import dev.trowel.core.internal.shared.host.GardenConnection;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.SmartLifecycle;

/**
 * Runs the application's controllers and webhooks while its context runs. It starts after the web
 * server and stops before it, so the application's probes answer throughout.
 */
final class ExtensionLifecycle implements SmartLifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(ExtensionLifecycle.class);
  private static final List<String> NOT_RUNNING = List.of("the controllers are not running");

  private final TrowelProperties properties;
  private final ApplicationContext context;
  private final Deque<Runnable> closers = new ArrayDeque<>();
  private volatile @Nullable RunningControllers running;
  private volatile boolean wanted;

  ExtensionLifecycle(TrowelProperties properties, ApplicationContext context) {
    this.properties = properties;
    this.context = context;
  }

  @Override
  public boolean isAutoStartup() {
    return properties.enabled();
  }

  @Override
  public boolean isRunning() {
    return running != null;
  }

  @Override
  public synchronized void start() {
    List<Controller> controllers = beans(Controller.class);
    List<WebhookSet> webhooks = beans(WebhookSet.class);
    wanted = properties.enabled() && !(controllers.isEmpty() && webhooks.isEmpty());
    if (!wanted) {
      return;
    }
    try {
      openEndpoints();
      running = launch(controllers, webhooks);
    } catch (RuntimeException e) {
      stop();
      throw e;
    }
  }

  @Override
  public synchronized void stop() {
    while (!closers.isEmpty()) {
      closers.pop().run();
    }
    running = null;
  }

  /** A start or a stop is no reason to kill the process. */
  List<String> whyUnhealthy() {
    return Optional.ofNullable(running).map(RunningControllers::whyUnhealthy).orElse(List.of());
  }

  List<String> whyNotReady() {
    return Optional.ofNullable(running)
        .map(RunningControllers::whyNotReady)
        .orElse(wanted ? NOT_RUNNING : List.of());
  }

  boolean isLeader() {
    return Optional.ofNullable(running).filter(RunningControllers::isLeader).isPresent();
  }

  private RunningControllers launch(List<Controller> all, List<WebhookSet> webhooks) {
    KubernetesClient client = client();
    Settings settings = Settings.of(properties, context.getEnvironment(), client);
    List<Controller> selected = new ArrayList<>(settings.select(all));
    if (!webhooks.isEmpty()) {
      selected.add(webhooks.get(0).server(settings.forWebhooks(), webhooks));
    }
    if (selected.isEmpty()) {
      // In a garden's runtime cluster, the chart may switch all controllers off.
      selected.add(Controllers.combine("none", List.of()));
    }
    GardenConnection garden = new GardenConnection();
    closers.push(garden::close);
    Controllers.Builder builder =
        Controllers.builder(client)
            .with(selected.toArray(Controller[]::new))
            .gardenOnDemand(garden::forCall);
    settings.applyTo(builder);
    HostMetrics.measure(builder, context);
    RunningControllers started = builder.start();
    closers.push(started::close);
    LOG.info(
        "Started {} with the controllers {}",
        settings.name(),
        selected.stream().map(Controller::name).toList());
    return started;
  }

  /** A kubeconfig that is given overrules a client that the application has made without it. */
  private KubernetesClient client() {
    boolean given =
        !(properties.kubeconfig() + properties.master() + properties.context()).isEmpty();
    if (!given || context.containsBean(TrowelAutoConfiguration.CLIENT)) {
      return context.getBean(KubernetesClient.class);
    }
    KubernetesClient own = connect(properties, context);
    closers.push(own::close);
    return own;
  }

  static KubernetesClient connect(TrowelProperties properties, ApplicationContext context) {
    return new Connection(properties.kubeconfig(), properties.master(), properties.context())
        .connect(http -> HostMetrics.countRequests(http, context));
  }

  private void openEndpoints() {
    String health = properties.healthBindAddress();
    closers.push(
        Endpoint.probes("trowel.health-bind-address", health, this::whyUnhealthy, this::whyNotReady)
            ::close);
    String metrics = properties.metricsBindAddress();
    Optional<Supplier<String>> scraper = HostMetrics.scraper(context);
    if (scraper.isPresent()) {
      closers.push(Endpoint.metrics("trowel.metrics-bind-address", metrics, scraper.get())::close);
    } else if (!Endpoint.isOff(metrics)) {
      LOG.warn(
          "No metrics are served at {}, because the application has no PrometheusMeterRegistry; add"
              + " spring-boot-starter-actuator and micrometer-registry-prometheus",
          metrics);
    }
  }

  private <T> List<T> beans(Class<T> type) {
    return context.getBeanProvider(type).orderedStream().toList();
  }
}
