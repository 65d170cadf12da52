package dev.trowel.webhook.edit;

import java.util.Objects;

/**
 * One assignment in a systemd unit: {@code name=value} under {@code [section]}.
 *
 * @param section the section's name, such as {@code Service}
 * @param name the option's name, such as {@code ExecStart}
 * @param value the text after the equals sign
 */
public record UnitOption(String section, String name, String value) {
  /** Refuses null. */
  public UnitOption {
    Objects.requireNonNull(section);
    Objects.requireNonNull(name);
    Objects.requireNonNull(value);
  }

  boolean is(String section, String name) {
    return this.section.equals(section) && this.name.equals(name);
  }

  @Override
  public String toString() {
    return "[" + section + "] " + name + "=" + value;
  }
}
