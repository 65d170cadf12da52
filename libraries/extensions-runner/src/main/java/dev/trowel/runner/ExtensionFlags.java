package dev.trowel.runner;

import static com.google.common.base.Preconditions.checkArgument;

import dev.trowel.core.controller.Controllers;
import dev.trowel.core.internal.shared.host.Switches;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.runner.internal.ProcessFlags;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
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

  /** Which controllers are switched on. Refuses wrong values, given the names of all. */
  Switches checkedSwitches(List<String> controllers) {
    Switches switches = new Switches(enabled, disabled);
    checkArgument(
        heartbeatSeconds > 0,
        "--heartbeat-renew-interval-seconds must be positive, but is %s",
        heartbeatSeconds);
    Switches.requireKnown("--controllers", switches.enabled(), controllers);
    Switches.requireKnown("--disable-controllers", switches.disabled(), controllers);
    return switches;
  }

  /** Empty if it is unknown. */
  String heartbeatNamespace() {
    return heartbeatNamespace.isEmpty() ? process.ownNamespace() : heartbeatNamespace;
  }

  /** Sets what the flags decide. One that is not given leaves the choice to each controller. */
  void applyTo(Controllers.Builder builder, boolean sendsHeartbeat) {
    builder.gardenerVersion(gardenerVersion);
    if (sendsHeartbeat) {
      builder.heartbeat(heartbeatNamespace(), Duration.ofSeconds(heartbeatSeconds));
    } else {
      builder.withoutHeartbeat();
    }
    // A chart passes an empty list as --flag=.
    ExtensionClass[] served =
        classes.stream()
            .filter(value -> !value.isEmpty())
            .map(ExtensionClass::new)
            .toArray(ExtensionClass[]::new);
    if (served.length > 0) {
      builder.extensionClasses(served);
    }
    if (ignoreOperationAnnotation != null) {
      builder.ignoreOperationAnnotation(ignoreOperationAnnotation);
    }
  }
}
