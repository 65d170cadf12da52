package dev.trowel.maintenance;

import static com.google.common.base.Preconditions.checkArgument;

import dev.trowel.core.internal.shared.name.Names;
import dev.trowel.core.internal.shared.selector.LabelSelectors;
import dev.trowel.core.model.Shoot;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Selects the Shoots that a maintenance controller serves. There is no default: Gardener's own
 * maintenance cannot be switched off, so a garden's operator must choose which Shoots get a second
 * controller.
 */
public final class MaintenanceScope {
  private final Set<String> namespaces;
  private final String selector;

  private MaintenanceScope(Set<String> namespaces, String selector) {
    this.namespaces = namespaces;
    this.selector = selector;
  }

  /** Every Shoot of the garden. */
  public static MaintenanceScope allShoots() {
    return new MaintenanceScope(Set.of(""), "");
  }

  /** The Shoots of one or more namespaces. */
  public static MaintenanceScope namespaces(String... names) {
    checkArgument(names.length > 0, "a scope needs at least one namespace");
    Stream.of(names).forEach(name -> Names.requireLabel(name, "a namespace"));
    return new MaintenanceScope(new TreeSet<>(List.of(names)), "");
  }

  /** A copy for only the Shoots that also match a label selector, such as {@code team=a}. */
  public MaintenanceScope labelled(String labelSelector) {
    checkArgument(!labelSelector.isBlank(), "the label selector must not be empty");
    var unused = LabelSelectors.parse(labelSelector);
    return new MaintenanceScope(
        namespaces, selector.isEmpty() ? labelSelector : selector + "," + labelSelector);
  }

  /** Holds just the empty name for all namespaces. */
  Set<String> namespaceNames() {
    return namespaces;
  }

  String selector() {
    return selector;
  }

  boolean matches(Shoot shoot) {
    return LabelSelectors.parse(selector).test(shoot.labels());
  }

  /** Equal scopes read the same. */
  @Override
  public String toString() {
    return (namespaces.contains("")
            ? "all Shoots"
            : "the Shoots in " + String.join(", ", namespaces))
        + (selector.isEmpty() ? "" : " with " + selector);
  }
}
