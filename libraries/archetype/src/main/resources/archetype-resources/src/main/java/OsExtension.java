package ${package};

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.controller.Controller;
import dev.trowel.kinds.OperatingSystemConfig;
import dev.trowel.kinds.OperatingSystemConfig.File;
import dev.trowel.kinds.OperatingSystemConfigController;
import dev.trowel.runner.ExtensionRunner;
import java.util.List;
import java.util.Optional;

/** The extension's process; see --help. */
public final class OsExtension implements Actuator<OperatingSystemConfig> {
  /** What a new machine runs before Gardener's units start. They need containerd. */
  private static final String COMMANDS = "systemctl enable --now containerd.service";

  /** What the shoot's owner writes. */
  record Config(Optional<String> greeting) {}

  @Override
  public void reconcile(OperatingSystemConfig config, Context context) {
    String greeting = context.providerConfig(Config.class).greeting().orElse("");
    List<File> files = List.of(File.of("/etc/motd", 0644, greeting));
    if (config.provisions()) {
      context.set(OperatingSystemConfig.USER_DATA, config.provisioningScript(context, files, COMMANDS));
    } else {
      context.set(OperatingSystemConfig.FILES, files);
    }
  }

  /** The Secret with the user data is deleted together with the object. */
  @Override
  public void delete(OperatingSystemConfig config, Context context) {}

  static Controller controller() {
    return OperatingSystemConfigController.builder("${providerType}", new OsExtension()).build();
  }

  public static void main(String[] args) {
    ExtensionRunner.named("${artifactId}").with(controller()).run(args);
  }
}
