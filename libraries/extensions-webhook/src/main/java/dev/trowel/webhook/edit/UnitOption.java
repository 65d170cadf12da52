package dev.trowel.webhook.edit;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One assignment in a systemd unit. Immutable. */
public final class UnitOption {
  private final String section;
  private final String name;
  private final String value;

  /** The option {@code name=value} under {@code [section]}. */
  public UnitOption(String section, String name, String value) {
    this.section = Objects.requireNonNull(section);
    this.name = Objects.requireNonNull(name);
    this.value = Objects.requireNonNull(value);
  }

  /** Such as {@code Service}. */
  public String section() {
    return section;
  }

  /** Such as {@code ExecStart}. */
  public String name() {
    return name;
  }

  /** What follows the equals sign. */
  public String value() {
    return value;
  }

  boolean is(String section, String name) {
    return this.section.equals(section) && this.name.equals(name);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof UnitOption that && that.is(section, name) && value.equals(that.value);
  }

  @Override
  public int hashCode() {
    return Objects.hash(section, name, value);
  }

  @Override
  public String toString() {
    return "[" + section + "] " + name + "=" + value;
  }
}
