package dev.trowel.runner;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.manifest.Yaml;
import dev.trowel.core.json.Json;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * Gives a provider's code the command-line flags that it may need to build its controllers and
 * webhooks.
 */
public final class Flags {
  private final ExtensionFlags standard;
  private final Map<String, String> own;

  Flags(ExtensionFlags standard, Map<String, String> own) {
    this.standard = standard;
    this.own = own;
  }

  /**
   * Returns the value of a flag that was declared with {@link ExtensionRunner#flag}, such as {@code
   * --endpoint}.
   */
  public String get(String name) {
    String value = own.get(name);
    if (value == null) {
      throw new IllegalArgumentException(
          "the flag " + name + " was not declared with ExtensionRunner.flag");
    }
    return value;
  }

  /** Returns whether a flag that was declared with {@link ExtensionRunner#toggle} is on. */
  public boolean isOn(String name) {
    return Boolean.parseBoolean(get(name));
  }

  /**
   * Returns the YAML or JSON file that {@code --config-file} names, read as strictly as a {@code
   * providerConfig}: an unknown field, a repeated one or a missing required one is refused. Without
   * the flag, the file counts as empty.
   *
   * @throws IllegalArgumentException naming the file and the field
   */
  public <T> T config(Class<T> type) {
    Optional<Path> file = configFile();
    try {
      return Json.readStrictly(
          file.map(path -> Yaml.settings(path, (field, scalar) -> false)).orElseGet(Json::object),
          type);
    } catch (ExtensionException e) {
      throw new IllegalArgumentException(
          file.map(Path::toString).orElse("--config-file is needed") + ": " + e.getMessage(), e);
    }
  }

  /** Returns the value of {@code --config-file}, for a file that {@link #config} cannot read. */
  public Optional<Path> configFile() {
    return Optional.of(standard.configFile).filter(name -> !name.isEmpty()).map(Path::of);
  }

  /** Returns the value of {@code --gardener-version}. */
  public Optional<String> gardenerVersion() {
    return Optional.of(standard.gardenerVersion).filter(version -> !version.isEmpty());
  }

  /** Returns whether any {@code --webhook-config-…} flag was given a value. */
  public boolean hasWebhookConfig() {
    return standard.webhooks.isConfigured();
  }
}
