package dev.trowel.examples.os;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.kinds.OperatingSystemConfig;
import dev.trowel.kinds.OperatingSystemConfig.File;
import dev.trowel.kinds.OperatingSystemConfig.Unit;
import dev.trowel.kinds.OperatingSystemConfigController;
import dev.trowel.runner.ExtensionRunner;
import java.util.List;

/**
 * Serves OperatingSystemConfigs of the type {@code example}, for an image with systemd, containerd
 * and cloud-init.
 */
public final class OsExtension implements Actuator<OperatingSystemConfig> {
  private static final String TIME_SERVERS = "/etc/systemd/timesyncd.conf.d/gardener.conf";

  /** The node agent is downloaded with containerd, so that must run first. */
  private static final String COMMANDS = "systemctl enable --now containerd.service";

  /** What a shoot's owner may write. Without servers, the image's own are used. */
  record Config(List<String> ntpServers) {}

  @Override
  public void reconcile(OperatingSystemConfig config, Context context) {
    List<String> servers = context.providerConfig(Config.class).ntpServers();
    List<File> files = servers.isEmpty() ? List.of() : List.of(timeServers(servers));
    if (config.provisions()) {
      context.set(
          OperatingSystemConfig.USER_DATA, config.provisioningScript(context, files, COMMANDS));
    } else if (!files.isEmpty()) {
      // The node agent keeps these up to date, and restarts the unit when the file changes.
      Unit timesyncd =
          new Unit(
              "systemd-timesyncd.service", "restart", true, null, List.of(), List.of(TIME_SERVERS));
      context.set(OperatingSystemConfig.FILES, files);
      context.set(OperatingSystemConfig.UNITS, List.of(timesyncd));
    }
  }

  /** The Secret with the user data is deleted together with the object. */
  @Override
  public void delete(OperatingSystemConfig config, Context context) {}

  private static File timeServers(List<String> servers) {
    for (int i = 0; i < servers.size(); i++) {
      if (servers.get(i) == null || !servers.get(i).matches("[A-Za-z0-9.:-]+")) {
        throw new ExtensionException(
            "spec.providerConfig.ntpServers[%d]: must be a host name or an address".formatted(i),
            ErrorCode.CONFIGURATION_PROBLEM);
      }
    }
    return File.of(TIME_SERVERS, 0644, "[Time]\nNTP=" + String.join(" ", servers) + "\n");
  }

  static Controller controller() {
    return OperatingSystemConfigController.builder("example", new OsExtension()).build();
  }

  /** Takes the runner's flags. */
  public static void main(String[] args) {
    ExtensionRunner.named("os-extension").with(controller()).run(args);
  }
}
