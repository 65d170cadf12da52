package dev.trowel.seed;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.components.image.ImageVector;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.manifest.Yaml;
import dev.trowel.core.internal.shared.time.Durations;
import dev.trowel.core.json.Json;
import dev.trowel.seed.bootstrap.Bootstrapper;
import dev.trowel.seed.manifests.DefaultBootstrapper;
import dev.trowel.seed.manifests.DefaultBootstrapper.Basic;
import dev.trowel.seed.manifests.ManifestGroup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The controller's config file. Paths in it are relative to it. */
record SeedConfigFile(
    @Nullable String syncPeriod,
    @Nullable String retryPeriod,
    @Nullable String minimumKubernetesVersion,
    @Nullable Boolean heartbeat,
    Map<String, String> capacity,
    Map<String, String> reserved,
    @Nullable String imageVector,
    @Nullable Bootstrap bootstrap) {

  record Bootstrap(
      @Nullable Boolean namespaces,
      @Nullable Boolean clusterIdentity,
      @Nullable Boolean priorityClasses,
      @Nullable Boolean extensionCrds,
      @Nullable String crdDirectory,
      @Nullable String timeout,
      List<GroupEntry> groups) {}

  record GroupEntry(String name, List<String> files, List<String> dependsOn, boolean adopt) {}

  /** Raises an {@link IllegalArgumentException} that names the file and the key. */
  static void apply(Path file, SeedController.Builder builder) {
    try {
      ObjectNode json = Yaml.settings(file, (path, scalar) -> scalar.value().isNumber());
      Json.readStrictly(json, SeedConfigFile.class).applyTo(builder, file.toAbsolutePath());
    } catch (ExtensionException | IllegalArgumentException e) {
      String message = Failure.messageOf(e);
      throw new IllegalArgumentException(
          message.startsWith(file.toAbsolutePath().toString()) ? message : file + ": " + message,
          e);
    }
  }

  private void applyTo(SeedController.Builder builder, Path file) {
    set("syncPeriod", syncPeriod, text -> builder.syncPeriod(Durations.parse(text)));
    set("retryPeriod", retryPeriod, text -> builder.retryPeriod(Durations.parse(text)));
    set("minimumKubernetesVersion", minimumKubernetesVersion, builder::minimumKubernetesVersion);
    set("heartbeat", heartbeat, builder::heartbeat);
    set(
        "imageVector",
        imageVector,
        path -> builder.images(ImageVector.read(file.resolveSibling(path))));
    builder.capacity(capacity, reserved);
    if (bootstrap != null) {
      builder.bootstrapper(bootstrapper(bootstrap, file));
    }
  }

  private static Bootstrapper bootstrapper(Bootstrap config, Path file) {
    DefaultBootstrapper.Builder builder = DefaultBootstrapper.builder();
    switchOffIfFalse(builder, Basic.NAMESPACES, config.namespaces);
    switchOffIfFalse(builder, Basic.CLUSTER_IDENTITY, config.clusterIdentity);
    switchOffIfFalse(builder, Basic.PRIORITY_CLASSES, config.priorityClasses);
    switchOffIfFalse(builder, Basic.EXTENSION_CRDS, config.extensionCrds);
    set(
        "bootstrap.crdDirectory",
        config.crdDirectory,
        path -> builder.crdDirectory(existing(file, path)));
    set("bootstrap.timeout", config.timeout, text -> builder.timeout(Durations.parse(text)));
    for (int i = 0; i < config.groups.size(); i++) {
      set(
          "bootstrap.groups[" + i + "]",
          config.groups.get(i),
          entry -> {
            ManifestGroup group =
                ManifestGroup.named(entry.name).after(entry.dependsOn.toArray(String[]::new));
            for (String path : entry.files) {
              group = group.withFile(existing(file, path));
            }
            builder.group(entry.adopt ? group.adopting() : group);
          });
    }
    try {
      return builder.build();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("bootstrap.groups", e);
    }
  }

  private static void switchOffIfFalse(
      DefaultBootstrapper.Builder builder, Basic basic, @Nullable Boolean on) {
    if (Boolean.FALSE.equals(on)) {
      builder.without(basic);
    }
  }

  private static Path existing(Path config, String path) {
    Path resolved = config.resolveSibling(path);
    checkArgument(Files.exists(resolved), "%s does not exist", resolved);
    return resolved;
  }

  private static <T> void set(String key, @Nullable T value, Consumer<T> setter) {
    try {
      if (value != null) {
        setter.accept(value);
      }
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(key, e);
    }
  }
}
