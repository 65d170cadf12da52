package dev.trowel.runner;

import static java.util.stream.Collectors.toSet;

import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.ServesExtensions;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.runner.internal.ProcessFlags;
import dev.trowel.runner.internal.UsageException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that only an extension has. */
final class ExtensionFlags {
  @Mixin ProcessFlags process = new ProcessFlags();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  @Option(
      names = "--ignore-operation-annotation",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "Also reconcile at start-up and on each change of a spec. Default: false.")
  @Nullable Boolean ignoreOperationAnnotation;

  @Option(
      names = "--extension-classes",
      split = ",",
      paramLabel = "CLASS",
      description = "The values of spec.class to serve. Default: shoot.")
  List<String> classes = new ArrayList<>();

  @Option(
      names = "--controllers",
      split = ",",
      paramLabel = "NAME",
      description = "The controllers to run. Default: all.")
  List<String> enabled = new ArrayList<>();

  @Option(
      names = "--disable-controllers",
      split = ",",
      paramLabel = "NAME",
      description = "The controllers not to run.")
  List<String> disabled = new ArrayList<>();

  @Option(
      names = "--heartbeat-namespace",
      paramLabel = "NAME",
      description = "The namespace of the heartbeat Lease. Default: that of leader election.")
  String heartbeatNamespace = "";

  @Option(
      names = "--heartbeat-renew-interval-seconds",
      paramLabel = "N",
      description = "How often that Lease is renewed. Default: 30.")
  int heartbeatSeconds = 30;

  @Option(
      names = "--gardener-version",
      paramLabel = "VERSION",
      description = "The gardenlet's version, for the provider's own use.")
  String gardenerVersion = "";

  @Option(
      names = "--self-hosted-shoot-cluster",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "Whether this runs in a self-hosted shoot, which then gets the shoot webhooks.")
  boolean selfHostedShootCluster;

  @Option(
      names = "--config-file",
      paramLabel = "FILE",
      description = "The provider's own settings.")
  String configFile = "";

  @Mixin WebhookFlags webhooks = new WebhookFlags();

  /** The controller with what the flags decide for extension objects, where they are given. */
  Controller applyTo(Controller controller) {
    if (!(controller instanceof ServesExtensions built)) {
      return controller;
    }
    Set<ExtensionClass> served = given(classes).map(ExtensionClass::new).collect(toSet());
    ServesExtensions serving = served.isEmpty() ? built : built.withClasses(served);
    return ignoreOperationAnnotation == null
        ? serving
        : serving.withOperationAnnotationIgnored(ignoreOperationAnnotation);
  }

  Heartbeat heartbeat(String extension) {
    if (heartbeatSeconds <= 0) {
      throw new UsageException(
          "--heartbeat-renew-interval-seconds must be positive, but is " + heartbeatSeconds);
    }
    return new Heartbeat(
        extension,
        heartbeatNamespace.isEmpty() ? process.ownNamespace() : heartbeatNamespace,
        Duration.ofSeconds(heartbeatSeconds));
  }

  /** Those of the controllers that are switched on. */
  List<Controller> select(List<Controller> all) {
    List<String> known = all.stream().map(Controller::name).toList();
    requireKnown("--controllers", enabled, known);
    requireKnown("--disable-controllers", disabled, known);
    boolean everything = given(enabled).findAny().isEmpty();
    return all.stream()
        .filter(
            controller ->
                (everything || enabled.contains(controller.name()))
                    && !disabled.contains(controller.name()))
        .toList();
  }

  private static void requireKnown(String flag, List<String> names, List<String> known) {
    given(names)
        .filter(name -> !known.contains(name))
        .findFirst()
        .ifPresent(
            name -> {
              throw new UsageException(
                  "%s: there is no controller \"%s\"; the known ones are %s"
                      .formatted(flag, name, String.join(", ", known)));
            });
  }

  /** A chart passes an empty list as {@code --flag=}. */
  private static Stream<String> given(List<String> values) {
    return values.stream().filter(value -> !value.isEmpty());
  }
}
