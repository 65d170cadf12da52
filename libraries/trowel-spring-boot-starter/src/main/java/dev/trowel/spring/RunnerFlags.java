package dev.trowel.spring;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Map.entry;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Translates the flags of a Gardener extension into properties. Other arguments are left alone. */
final class RunnerFlags {
  static final String CONFIG_FILE = "config-file";

  private static final String LOG_LEVEL = "log-level";
  private static final String LOG_FORMAT = "log-format";
  private static final Pattern FLAG = Pattern.compile("--([^=]+)(?:=(.*))?", Pattern.DOTALL);
  private static final Pattern WORKERS = Pattern.compile("(.+)-max-concurrent-reconciles");

  private static final Map<String, String> PROPERTIES =
      Map.ofEntries(
          entry("kubeconfig", "trowel.kubeconfig"),
          entry("context", "trowel.context"),
          entry("master", "trowel.master"),
          entry("leader-election", "trowel.leader-election.enabled"),
          entry("leader-election-id", "trowel.leader-election.lease-name"),
          entry("leader-election-namespace", "trowel.namespace"),
          entry("heartbeat-namespace", "trowel.heartbeat.namespace"),
          entry("heartbeat-renew-interval-seconds", "trowel.heartbeat.interval"),
          entry("shutdown-timeout-seconds", "trowel.shutdown-timeout"),
          entry("controllers", "trowel.controllers"),
          entry("disable-controllers", "trowel.disabled-controllers"),
          entry("extension-classes", "trowel.extension-classes"),
          entry("ignore-operation-annotation", "trowel.ignore-operation-annotation"),
          entry("health-bind-address", "trowel.health-bind-address"),
          entry("metrics-bind-address", "trowel.metrics-bind-address"),
          entry("gardener-version", "trowel.gardener-version"),
          entry("self-hosted-shoot-cluster", "trowel.self-hosted-shoot-cluster"),
          entry("webhook-config-server-host", "trowel.webhook.host"),
          entry("webhook-config-server-port", "trowel.webhook.port"),
          entry("webhook-config-mode", "trowel.webhook.mode"),
          entry("webhook-config-url", "trowel.webhook.url"),
          entry("webhook-config-service-port", "trowel.webhook.service-port"),
          entry("webhook-config-namespace", "trowel.webhook.namespace"),
          entry("webhook-config-owner-namespace", "trowel.webhook.owner-namespace"),
          entry("disable-webhooks", "trowel.webhook.disabled"),
          entry(CONFIG_FILE, CONFIG_FILE),
          entry(LOG_LEVEL, LOG_LEVEL),
          entry(LOG_FORMAT, LOG_FORMAT));

  /** The flags that mean true without a value. */
  private static final Set<String> TOGGLES =
      Set.of("leader-election", "ignore-operation-annotation", "self-hosted-shoot-cluster");

  /** The flags whose values add up. Of any other the last one counts. */
  private static final Set<String> LISTS =
      Set.of("controllers", "disable-controllers", "extension-classes", "disable-webhooks");

  /** Spring Boot's JSON lines, with the keys that a seed's log pipeline expects. */
  private static final Map<String, String> JSON_LOGS =
      Map.of(
          "spring.main.banner-mode", "off",
          "logging.structured.format.console", "logstash",
          "logging.structured.json.rename[@timestamp]", "ts",
          "logging.structured.json.rename[message]", "msg",
          "logging.structured.json.rename[logger_name]", "logger",
          "logging.structured.json.rename[stack_trace]", "stacktrace");

  private RunnerFlags() {}

  /** Takes both {@code --flag=value} and {@code --flag value}. An empty value is the default. */
  static Map<String, Object> properties(List<String> arguments) {
    Map<String, Object> properties = new LinkedHashMap<>();
    Deque<String> rest = new ArrayDeque<>(arguments);
    while (!rest.isEmpty()) {
      Matcher flag = FLAG.matcher(rest.pop());
      Optional<String> property = flag.matches() ? propertyOf(flag.group(1)) : Optional.empty();
      if (property.isPresent()) {
        String name = flag.group(1);
        String value = flag.group(2) == null ? takeValue(name, rest) : flag.group(2);
        if (LISTS.contains(name)) {
          // Go reads a list as CSV, so charts pass "*" with the quotes.
          addTo(properties, property.get(), value.replace("\"", ""));
        } else {
          properties.compute(property.get(), (key, before) -> value.isEmpty() ? null : value);
        }
      }
    }
    translateLogging(properties);
    return properties;
  }

  private static Optional<String> propertyOf(String flag) {
    Matcher workers = WORKERS.matcher(flag);
    return workers.matches()
        ? Optional.of("trowel.workers[" + workers.group(1) + "]")
        : Optional.ofNullable(PROPERTIES.get(flag));
  }

  private static String takeValue(String flag, Deque<String> rest) {
    if (!rest.isEmpty() && !rest.element().startsWith("--")) {
      return rest.pop();
    }
    checkArgument(TOGGLES.contains(flag), "--%s needs a value", flag);
    return "true";
  }

  private static void addTo(Map<String, Object> properties, String list, String values) {
    if (!values.isEmpty()) {
      properties.merge(list, values, (before, more) -> before + "," + more);
    }
  }

  private static void translateLogging(Map<String, Object> properties) {
    Optional<String> level = take(properties, LOG_LEVEL, List.of("debug", "info", "error"));
    // Libraries never go to debug, where HTTP clients and cloud SDKs log credentials.
    level.ifPresent(
        it -> properties.put("logging.level." + (it.equals("error") ? "root" : "dev.trowel"), it));
    if (take(properties, LOG_FORMAT, List.of("json", "text")).equals(Optional.of("json"))) {
      properties.putAll(JSON_LOGS);
    }
  }

  private static Optional<String> take(
      Map<String, Object> properties, String flag, List<String> choices) {
    Optional<String> given =
        Optional.ofNullable(properties.remove(flag))
            .map(value -> value.toString().toLowerCase(Locale.ROOT));
    given.ifPresent(
        value ->
            checkArgument(
                choices.contains(value), "--%s: \"%s\" is none of %s", flag, value, choices));
    return given;
  }
}
