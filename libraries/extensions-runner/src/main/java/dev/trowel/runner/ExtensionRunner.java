package dev.trowel.runner;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.admission.WebhookSet;
import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.internal.shared.host.GardenConnection;
import dev.trowel.core.internal.shared.host.Switches;
import dev.trowel.core.internal.shared.name.Names;
import dev.trowel.runner.internal.Commands;
import dev.trowel.runner.internal.ControllerProcess;
import dev.trowel.runner.internal.UsageException;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Runs controllers and webhooks as a Gardener extension: with the flags, probes, metrics, logs,
 * leader election and heartbeat that charts and dashboards expect. It owns the process. Not
 * thread-safe.
 *
 * <pre>{@code
 * ExtensionRunner.named("provider-acme").with(controller).run(args);
 * }</pre>
 */
public final class ExtensionRunner {
  private static final Logger LOG = LoggerFactory.getLogger(ExtensionRunner.class);

  private record OwnFlag(String name, String defaultValue, String description, boolean toggle) {}

  private final String name;
  private final List<Function<Flags, List<Controller>>> factories = new ArrayList<>();
  private final List<OwnFlag> ownFlags = new ArrayList<>();
  private final List<Function<Flags, List<? extends WebhookSet>>> webhooks = new ArrayList<>();
  private final Map<String, ToIntFunction<ApiClient>> commands = new LinkedHashMap<>();
  private Predicate<Flags> servesWebhooks = flags -> true;
  private boolean admitsInGarden;

  private ExtensionRunner(String name) {
    this.name = name;
  }

  /**
   * Returns a runner without controllers.
   *
   * @param name the extension's name, such as {@code provider-acme}; the Leases carry it
   */
  public static ExtensionRunner named(String name) {
    Names.requireSubdomain(name, "a Lease");
    return new ExtensionRunner(name);
  }

  /** Adds controllers, whose names must differ. */
  @CanIgnoreReturnValue
  public ExtensionRunner with(Controller... controllers) {
    List.of(controllers).forEach(controller -> with(flags -> controller));
    return this;
  }

  /**
   * Adds a controller that is built from the flags. If the function throws, start-up fails with its
   * message.
   */
  @CanIgnoreReturnValue
  public ExtensionRunner with(Function<Flags, Controller> factory) {
    requireNonNull(factory, "factory");
    return withAll(flags -> List.of(factory.apply(flags)));
  }

  /** Adds webhooks. One server serves and registers them all, as the webhook flags say. */
  @CanIgnoreReturnValue
  public ExtensionRunner with(WebhookSet... more) {
    List<WebhookSet> copy = List.of(more);
    return withWebhooks(flags -> copy);
  }

  /** Adds any number of webhooks that are built from the flags. */
  @CanIgnoreReturnValue
  public ExtensionRunner withWebhooks(Function<Flags, List<? extends WebhookSet>> factory) {
    webhooks.add(requireNonNull(factory, "factory"));
    return this;
  }

  /**
   * Disables all webhooks unless a condition holds, such as {@link Flags#hasWebhookConfig}. By
   * default only {@code --disable-webhooks} disables webhooks; {@code --controllers} does not
   * affect them.
   */
  @CanIgnoreReturnValue
  public ExtensionRunner webhooksOnlyIf(Predicate<Flags> condition) {
    servesWebhooks = requireNonNull(condition, "condition");
    return this;
  }

  /**
   * Makes this an admission process for the garden, which sends no heartbeat. Its webhooks are
   * registered in the cluster of {@code $GARDEN_KUBECONFIG}, if the variable is set, and look
   * objects up there. The certificates, the Lease and any controllers stay where it runs.
   *
   * <p>The variable alone does not do this, since the gardenlet sets it for extensions in seeds
   * too.
   */
  @CanIgnoreReturnValue
  public ExtensionRunner admissionInGarden() {
    admitsInGarden = true;
    return this;
  }

  /** Adds any number of controllers that are built from the flags. */
  @CanIgnoreReturnValue
  public ExtensionRunner withAll(Function<Flags, List<Controller>> factory) {
    factories.add(requireNonNull(factory, "factory"));
    return this;
  }

  /**
   * Declares a flag of the provider's own, such as {@code --endpoint}. {@link Flags#get} has its
   * value.
   */
  @CanIgnoreReturnValue
  public ExtensionRunner flag(String flagName, String defaultValue, String description) {
    return declare(
        new OwnFlag(
            flagName,
            requireNonNull(defaultValue, "defaultValue"),
            requireNonNull(description, "description"),
            false));
  }

  /**
   * Declares a flag of the provider's own that is on or off, and off by default. {@link Flags#isOn}
   * has its value.
   */
  @CanIgnoreReturnValue
  public ExtensionRunner toggle(String flagName, String description) {
    return declare(
        new OwnFlag(flagName, "false", requireNonNull(description, "description"), true));
  }

  /**
   * Declares a flag that runs a command in place of the extension, such as a check before an
   * installation. The command gets a client for the cluster that the flags name, and returns the
   * exit code. No controller, webhook, Lease or port is started.
   */
  @CanIgnoreReturnValue
  public ExtensionRunner command(
      String flagName, String description, ToIntFunction<ApiClient> command) {
    toggle(flagName, description);
    commands.put(flagName, requireNonNull(command, "command"));
    return this;
  }

  private ExtensionRunner declare(OwnFlag flag) {
    checkArgument(
        flag.name().matches("--[a-z][a-z0-9-]*"),
        "\"%s\" is not a flag such as --endpoint",
        flag.name());
    ownFlags.add(flag);
    return this;
  }

  /**
   * Runs until SIGTERM or SIGINT, and then exits the JVM with 0. It exits with 2 for a wrong flag
   * or kubeconfig, and with 1 if the cluster cannot be used or the Lease is lost.
   */
  public void run(String... args) {
    System.exit(execute(args));
  }

  /**
   * Some flags are named after the controllers, which are built from the others; so they are parsed
   * twice.
   */
  private int execute(String... args) {
    ExtensionFlags flags = new ExtensionFlags();
    CommandLine first = commandLine(flags, List.of()).setUnmatchedArgumentsAllowed(true);
    first.setExecutionStrategy(
        parsed ->
            guarded(
                first,
                () -> {
                  flags.process.configureLogs();
                  Flags own = new Flags(flags, ownValues(parsed));
                  List<Controller> controllers =
                      factories.stream().flatMap(factory -> factory.apply(own).stream()).toList();
                  CommandLine second = commandLine(new ExtensionFlags(), controllers);
                  second.setExecutionStrategy(
                      all ->
                          CommandLine.printHelpIfRequested(all)
                              ? 0
                              : guarded(
                                  second,
                                  () -> start(flags, own, controllers, workers(all, controllers))));
                  return Commands.execute(second, args);
                }));
    return first.execute(args);
  }

  private Map<String, String> ownValues(CommandLine.ParseResult parsed) {
    Map<String, String> values = new HashMap<>();
    for (OwnFlag flag : ownFlags) {
      Object value = parsed.matchedOptionValue(flag.name(), (Object) flag.defaultValue());
      values.put(flag.name(), String.valueOf(value));
    }
    return values;
  }

  private static int guarded(CommandLine command, Supplier<Integer> action) {
    try {
      return action.get();
    } catch (RuntimeException e) {
      throw new CommandLine.ExecutionException(command, "failed", e);
    }
  }

  private CommandLine commandLine(ExtensionFlags flags, List<Controller> controllers) {
    CommandSpec spec = CommandSpec.forAnnotatedObject(flags).name(name);
    spec.usageMessage().abbreviateSynopsis(true).description("A Gardener extension.");
    for (OwnFlag flag : ownFlags) {
      String description =
          flag.description()
              + (flag.defaultValue().isEmpty() ? "" : " Default: " + flag.defaultValue() + ".");
      spec.addOption(
          OptionSpec.builder(flag.name())
              .type(flag.toggle() ? boolean.class : String.class)
              .arity(flag.toggle() ? "0..1" : "1")
              .fallbackValue("true")
              .paramLabel(flag.toggle() ? "BOOL" : "VALUE")
              .description(description.replace("%", "%%"))
              .build());
    }
    Set<String> names = new HashSet<>(Set.of(Switches.HEARTBEAT));
    for (Controller controller : controllers) {
      checkArgument(
          names.add(controller.name()),
          "two controllers are named \"%s\"; give one another name in its builder",
          controller.name());
      spec.addOption(
          OptionSpec.builder(workersFlag(controller))
              .type(int.class)
              .paramLabel("N")
              .description("How many objects are served at once.")
              .build());
    }
    return Commands.configure(new CommandLine(spec));
  }

  private static String workersFlag(Controller controller) {
    return "--" + controller.name() + "-max-concurrent-reconciles";
  }

  private static Map<String, Integer> workers(
      CommandLine.ParseResult parsed, List<Controller> controllers) {
    Map<String, Integer> workers = new HashMap<>();
    for (Controller controller : controllers) {
      if (parsed.hasMatchedOption(workersFlag(controller))) {
        int count = parsed.matchedOptionValue(workersFlag(controller), 0);
        if (count <= 0) {
          throw new UsageException(workersFlag(controller) + " must be positive, but is " + count);
        }
        workers.put(controller.name(), count);
      }
    }
    return workers;
  }

  private int start(
      ExtensionFlags flags, Flags own, List<Controller> controllers, Map<String, Integer> workers) {
    for (Map.Entry<String, ToIntFunction<ApiClient>> command : commands.entrySet()) {
      if (own.isOn(command.getKey())) {
        try (KubernetesClient client = flags.process.connect()) {
          return command.getValue().applyAsInt(ApiClient.of(client));
        }
      }
    }
    Switches switches =
        Commands.checked(
            () -> flags.checkedSwitches(controllers.stream().map(Controller::name).toList()));
    List<Controller> selected = new ArrayList<>(controllers);
    selected.removeIf(controller -> !switches.isOn(controller.name()));
    boolean wantsHeartbeat = !admitsInGarden && switches.isOn(Switches.HEARTBEAT);
    boolean silenced = wantsHeartbeat && flags.heartbeatNamespace().isEmpty();
    List<WebhookSet> served =
        webhooks.stream().<WebhookSet>flatMap(factory -> factory.apply(own).stream()).toList();
    try (GardenConnection connection = new GardenConnection()) {
      Optional<KubernetesClient> garden =
          admitsInGarden ? Commands.checked(connection::open) : Optional.empty();
      if (!served.isEmpty()) {
        selected.add(
            Commands.checked(
                () -> served.get(0).server(webhookSettings(flags, own, garden), served)));
      }
      Consumer<Controllers.Builder> options =
          builder -> {
            builder.name(name).gardenOnDemand(connection::forCall);
            workers.forEach(builder::workers);
            flags.applyTo(builder, wantsHeartbeat && !silenced);
          };
      return new ControllerProcess(name, flags.process, selected, options)
          .run(
              () -> {
                if (silenced) {
                  LOG.warn(
                      "No heartbeat is sent, because its namespace is unknown; see"
                          + " --heartbeat-namespace");
                }
                if (served.isEmpty() && flags.webhooks.isConfigured()) {
                  LOG.warn("The webhook flags are ignored, because this extension has no webhooks");
                }
              });
    }
  }

  private WebhookSettings webhookSettings(
      ExtensionFlags flags, Flags own, Optional<KubernetesClient> garden) {
    WebhookSettings given =
        flags
            .webhooks
            .settings(name, System.getenv())
            .withSelfHostedShoot(flags.selfHostedShootCluster);
    WebhookSettings settings = garden.map(given::withGarden).orElse(given);
    return servesWebhooks.test(own) ? settings : settings.withDisabled(List.of("*"));
  }
}
