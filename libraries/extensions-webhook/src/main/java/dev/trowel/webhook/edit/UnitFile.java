package dev.trowel.webhook.edit;

import dev.trowel.core.error.ExtensionException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Edits the content of a systemd unit as a list of options. Comments, quotes, escapes and line ends
 * stay as they are. Not thread-safe.
 */
public final class UnitFile {
  private final UnitText source;
  private final List<UnitOption> options;

  private UnitFile(UnitText source, List<UnitOption> options) {
    this.source = source;
    this.options = new ArrayList<>(options);
  }

  /** Returns a unit with these options. */
  public static UnitFile of(List<UnitOption> options) {
    return new UnitFile(new UnitText(""), options);
  }

  /**
   * Reads a unit as systemd does. A continued value has its backslashes and line feeds, but not the
   * comments between its lines.
   *
   * @throws ExtensionException that names the line, if it is malformed
   */
  public static UnitFile parse(String text) {
    UnitText source = new UnitText(text);
    return new UnitFile(source, source.options());
  }

  /** Returns the options in their order. The list is the unit's own, and may be changed. */
  public List<UnitOption> options() {
    return options;
  }

  /** Returns the values of an option, which may be repeated. */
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

  /** Changes the value of every occurrence of an option. Comments inside it move above it. */
  public UnitFile edit(String section, String name, UnaryOperator<String> change) {
    options.replaceAll(
        it -> it.is(section, name) ? source.withValue(it, change.apply(it.value())) : it);
    return this;
  }

  /** Edits the flags of the service's {@code ExecStart}, as {@link CommandLines#editFlags} does. */
  public UnitFile editFlags(Consumer<Flags> edit) {
    UnaryOperator<String> change = line -> CommandLines.editFlags(line, source.lineBreak(), edit);
    options.replaceAll(it -> it.is("Service", "ExecStart") ? source.withSpelling(it, change) : it);
    return this;
  }

  /**
   * Returns the unit as text. A new option follows the last one of its section, and a new section
   * goes last. Values are written as they are given.
   *
   * @throws ExtensionException if a value has a line break without a backslash before it
   */
  public String text() {
    return source.with(options);
  }
}
