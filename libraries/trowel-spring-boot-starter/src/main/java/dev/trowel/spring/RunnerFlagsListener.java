package dev.trowel.spring;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.boot.context.logging.LoggingApplicationListener;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.context.ApplicationListener;
import org.springframework.core.Ordered;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.io.FileSystemResource;

/**
 * Puts the {@link RunnerFlags} into the environment, so that Trowel's chart can install the app.
 */
final class RunnerFlagsListener
    implements ApplicationListener<ApplicationEnvironmentPreparedEvent>, Ordered {
  private static final String SOURCE = "trowelFlags";

  /** After the application's own files are read, and before logging is set up. */
  @Override
  public int getOrder() {
    return LoggingApplicationListener.DEFAULT_ORDER - 1;
  }

  @Override
  public void onApplicationEvent(ApplicationEnvironmentPreparedEvent event) {
    ConfigurableEnvironment environment = event.getEnvironment();
    MutablePropertySources sources = environment.getPropertySources();
    Map<String, Object> flags = RunnerFlags.properties(List.of(event.getArgs()));
    sources.addFirst(new MapPropertySource(SOURCE, flags));
    if (flags.get(RunnerFlags.CONFIG_FILE) instanceof String file) {
      addConfigFile(file, sources);
    }
    // The chart asks for metrics on the port that Spring Boot's web server takes by default.
    if (Stream.of("trowel.metrics-bind-address", "trowel.health-bind-address")
        .anyMatch(address -> environment.getProperty(address, "").endsWith(":8080"))) {
      sources.addLast(new MapPropertySource("trowelDefaults", Map.of("server.port", "8082")));
    }
  }

  /** The file overrules the application's own, but neither its flags nor its variables. */
  private static void addConfigFile(String file, MutablePropertySources sources) {
    String above = sources.contains("systemEnvironment") ? "systemEnvironment" : SOURCE;
    try {
      new YamlPropertySourceLoader()
          .load("--config-file " + file, new FileSystemResource(file))
          .forEach(document -> sources.addAfter(above, document));
    } catch (IOException | RuntimeException e) {
      throw new IllegalArgumentException("--config-file " + file + " cannot be read as YAML", e);
    }
  }
}
