package dev.trowel.webhook.edit;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import dev.trowel.core.error.ExtensionException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The content of a systemd unit, as a list of options that can be edited. Not thread-safe. */
public final class UnitFile {
  private final List<UnitOption> options;

  private UnitFile(List<UnitOption> options) {
    this.options = new ArrayList<>(options);
  }

  /** A unit with these options. */
  public static UnitFile of(List<UnitOption> options) {
    return new UnitFile(options);
  }

  /**
   * Reads a unit, without its comments. A continued value keeps its backslashes and line breaks.
   *
   * @throws ExtensionException that names the line, if it is malformed or has 2,048 bytes or more
   */
  public static UnitFile parse(String text) {
    return new UnitFile(UnitParser.parse(text));
  }

  /** The options in their order. The list is the unit's own, and may be changed. */
  public List<UnitOption> options() {
    return options;
  }

  /** The values of an option, which may be repeated. */
  public List<String> values(String section, String name) {
    return options.stream().filter(it -> it.is(section, name)).map(UnitOption::value).toList();
  }

  /** Adds an option, unless it is there with this very value. */
  public UnitFile add(String section, String name, String value) {
    UnitOption option = new UnitOption(section, name, value);
    if (!options.contains(option)) {
      options.add(option);
    }
    return this;
  }

  /** Removes every occurrence of an option. */
  public UnitFile remove(String section, String name) {
    options.removeIf(it -> it.is(section, name));
    return this;
  }

  /** Changes the value of every occurrence of an option. */
  public UnitFile edit(String section, String name, UnaryOperator<String> change) {
    options.replaceAll(
        it -> it.is(section, name) ? new UnitOption(section, name, change.apply(it.value())) : it);
    return this;
  }

  /** Edits the flags of the service's {@code ExecStart}, as {@link CommandLines#editFlags} does. */
  public UnitFile editFlags(Consumer<Flags> edit) {
    // An empty value is no command: it clears the earlier ones.
    return edit(
        "Service", "ExecStart", line -> line.isEmpty() ? line : CommandLines.editFlags(line, edit));
  }

  /** The unit as text, with each section where it first appears. Nothing is escaped. */
  public String text() {
    return options.stream()
        .collect(
            groupingBy(
                UnitOption::section,
                LinkedHashMap::new,
                mapping(it -> it.name() + "=" + it.value() + "\n", joining())))
        .entrySet()
        .stream()
        .map(section -> "[" + section.getKey() + "]\n" + section.getValue())
        .collect(joining("\n"));
  }
}
