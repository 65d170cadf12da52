package dev.trowel.core.internal.shared.host;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;
import java.util.stream.Stream;

/**
 * Which controllers an operator has switched on and off.
 *
 * @param enabled empty for all
 */
public record Switches(List<String> enabled, List<String> disabled) {
  /** The name by which the heartbeat is switched, like a controller. */
  public static final String HEARTBEAT = "heartbeat";

  /** Drops empty names, since a chart passes an empty list as {@code --flag=}. */
  public Switches {
    enabled = enabled.stream().filter(name -> !name.isEmpty()).toList();
    disabled = disabled.stream().filter(name -> !name.isEmpty()).toList();
  }

  public boolean isOn(String name) {
    return (enabled.isEmpty() || enabled.contains(name)) && !disabled.contains(name);
  }

  /**
   * Refuses a name that is neither a controller's nor the heartbeat's.
   *
   * @param option the flag or property that gave the names
   */
  public static void requireKnown(String option, List<String> names, List<String> controllers) {
    List<String> known = Stream.concat(controllers.stream(), Stream.of(HEARTBEAT)).toList();
    for (String name : names) {
      checkArgument(
          known.contains(name),
          "%s: there is no controller \"%s\"; the known ones are %s",
          option,
          name,
          String.join(", ", known));
    }
  }
}
