package dev.trowel.helm;

import static java.util.stream.Collectors.joining;

import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns Helm's errors into ours. Many of them quote values, perhaps encoded or cut up, so searching
 * for the values would not do. Only the parts that are known to hold none are passed on.
 */
final class HelmErrors {
  private static final String REDACTED = "the message is redacted, since it may quote values";

  private static final String ADVICE = "\n\nUse --debug flag to render out invalid YAML";

  /** Errors in the chart itself, which Helm finds before it looks at a value. */
  private static final Pattern BEFORE_VALUES =
      Pattern.compile(
          "parse error (at|in) \\(|chart requires kubeVersion|validation: |cannot load "
              + "|error unpacking |library charts |release name |invalid kube version"
              + "|An error occurred while checking for chart dependencies");

  private static final Pattern SCHEMA =
      Pattern.compile("values don't meet the specifications of the schema");
  private static final Pattern VIOLATION = Pattern.compile("\\s*- at '(.*?)': (.*)");
  private static final Pattern RULE_WITHOUT_VALUE =
      Pattern.compile(
          "got \\w+, want [a-z ]+|missing propert(y|ies) .*|value must be .*"
              + "|additional propert(y|ies) .* not allowed|'\\w+' failed.*|validation failed");
  private static final Pattern LIMIT = Pattern.compile("(\\w+): got [^ ]+, want ([^ ]+)");
  private static final Pattern FORMAT =
      Pattern.compile(
          "'(?:[^'\\\\]++|\\\\.)*+' (does not match pattern '.*'|is not valid [\\w-]+).*");

  private static final Pattern FAILED =
      Pattern.compile("execution error at \\((\\S+?:\\d+)(?::\\d+)?\\): (.*)", Pattern.DOTALL);
  private static final Pattern FRAME =
      Pattern.compile(
          "template: (\\S+?:\\d+):\\d+: executing \"[^\"]*\" at <(.*?)>: (.*)", Pattern.DOTALL);
  private static final String INCLUDED = "error calling include: ";
  private static final Pattern CAUSE_WITHOUT_VALUE =
      Pattern.compile(
          "(nil pointer evaluating|can't evaluate field|wrong type for value;|invalid value;"
              + "|wrong number of args for) [^\\n]*");
  private static final Pattern CALL = Pattern.compile("error calling \\w+");

  private static final Pattern BAD_YAML =
      Pattern.compile("YAML parse error on (\\S+): (.*)", Pattern.DOTALL);
  private static final Pattern SYNTAX =
      Pattern.compile("error converting YAML to JSON: yaml: line \\d+: ([^\\n]*)");
  private static final Pattern LINE = Pattern.compile("\\bline (\\d{1,6})[,:]");

  private HelmErrors() {}

  static ExtensionException of(Chart chart, String error) {
    if (SCHEMA.matcher(error).lookingAt()) {
      return new ExtensionException(
          "the values do not fit the schema of %s: %s".formatted(chart, violations(error)),
          ErrorCode.CONFIGURATION_PROBLEM);
    }
    return new ExtensionException(
        chart + " cannot be rendered: " + describe(chart, error.replace(ADVICE, "")));
  }

  /** The line that a YAML parser's message names, as a remark; empty if it names none. */
  static String lineIn(String message) {
    Matcher line = LINE.matcher(message);
    return line.find() ? " (line %s of the rendered document)".formatted(line.group(1)) : "";
  }

  private static String describe(Chart chart, String error) {
    if (BEFORE_VALUES.matcher(error).lookingAt()) {
      return error;
    }
    Matcher failed = FAILED.matcher(error);
    if (failed.matches()) {
      String message = failed.group(2);
      return failed.group(1) + ": " + (chart.contains(message) ? message : REDACTED);
    }
    Matcher frame = FRAME.matcher(error);
    if (frame.matches()) {
      return "%s: at <%s>: %s"
          .formatted(frame.group(1), frame.group(2), cause(chart, frame.group(3)));
    }
    Matcher yaml = BAD_YAML.matcher(error);
    if (yaml.matches()) {
      Matcher syntax = SYNTAX.matcher(yaml.group(2));
      return syntax.lookingAt()
          ? "%s gives invalid YAML%s: %s"
              .formatted(yaml.group(1), lineIn(syntax.group()), syntax.group(1))
          : "%s gives YAML that is not a Kubernetes object".formatted(yaml.group(1));
    }
    return REDACTED + "; helm template shows it";
  }

  /** What {@code tpl} evaluates is a value, so only {@code include} is followed. */
  private static String cause(Chart chart, String cause) {
    if (cause.startsWith(INCLUDED) && FRAME.matcher(cause.substring(INCLUDED.length())).matches()) {
      return describe(chart, cause.substring(INCLUDED.length()));
    }
    if (CAUSE_WITHOUT_VALUE.matcher(cause).matches()) {
      return cause;
    }
    Matcher call = CALL.matcher(cause);
    return call.lookingAt() ? call.group() + "; " + REDACTED : REDACTED;
  }

  /** After its first line, the error has the name of each chart and then its violations. */
  private static String violations(String error) {
    String found =
        error
            .lines()
            .map(VIOLATION::matcher)
            .filter(Matcher::matches)
            .map(line -> field(line.group(1)) + ": " + rule(line.group(2)))
            .sorted()
            .collect(joining("; "));
    return found.isEmpty() ? REDACTED : found;
  }

  private static String field(String pointer) {
    return "values" + pointer.replace('/', '.');
  }

  private static String rule(String violation) {
    if (RULE_WITHOUT_VALUE.matcher(violation).matches()) {
      return violation;
    }
    Matcher limit = LIMIT.matcher(violation);
    if (limit.matches()) {
      return "the %s is %s".formatted(limit.group(1), limit.group(2));
    }
    Matcher format = FORMAT.matcher(violation);
    return format.matches() ? format.group(1) : "is not allowed";
  }
}
