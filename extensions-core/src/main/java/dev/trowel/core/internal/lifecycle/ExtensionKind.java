package dev.trowel.core.internal.lifecycle;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.Access;
import dev.trowel.core.internal.decision.ReconcilePolicy;
import dev.trowel.core.internal.decision.Selection;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.internal.runtime.FurtherWatch;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.internal.shared.name.Names;
import dev.trowel.core.model.ExtensionResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * What sets one extension kind apart. It starts out as most kinds are, and is not changed once a
 * builder has it.
 */
public final class ExtensionKind<R extends ExtensionResource<?, ?>> {
  /** The descriptions in the status. The last two are prefixes of the message. */
  public enum Line {
    PROCESSING,
    SUCCESS,
    ERROR,
    INVALID
  }

  /** A controller that serves an extension kind. */
  public interface Served {
    ExtensionKind<?> kind();
  }

  private final Class<R> type;
  private final String name;
  private final Set<Trait> traits =
      EnumSet.of(
          Trait.MIGRATES,
          Trait.MIGRATE_DROPS_ALL_FINALIZERS,
          Trait.FORCED_BY_SHOOT,
          Trait.READS_CLUSTER,
          Trait.STOPS_FOR_FAILED_SHOOT);
  private final Map<List<Object>, String> irregular = new HashMap<>();
  final List<Access> access = new ArrayList<>();
  final List<FurtherWatch<?>> watches = new ArrayList<>();
  final List<FurtherWatch<?>> watchesWhenIgnoringAnnotation = new ArrayList<>();
  Hooks<R> hooks = new Hooks<>() {};
  private String finalizerSuffix;
  private Duration timeLimit = Duration.ofMinutes(3);

  /** The regular kind of this class. */
  public ExtensionKind(Class<R> type) {
    this.type = type;
    this.name = HasMetadata.getKind(type);
    this.finalizerSuffix = controllerName();
  }

  @CanIgnoreReturnValue
  public ExtensionKind<R> with(Trait... more) {
    traits.addAll(List.of(more));
    return this;
  }

  @CanIgnoreReturnValue
  public ExtensionKind<R> without(Trait... fewer) {
    List.of(fewer).forEach(traits::remove);
    return this;
  }

  /** Replaces the lines of an operation, in the order of {@link Line}. An empty one stays. */
  @CanIgnoreReturnValue
  public ExtensionKind<R> says(Verb verb, String... lines) {
    for (int i = 0; i < lines.length; i++) {
      irregular.put(List.of(verb, Line.values()[i]), lines[i]);
    }
    return this;
  }

  /** Makes start-up fail without these verbs on Secrets. */
  @CanIgnoreReturnValue
  public ExtensionKind<R> usesSecrets(String... verbs) {
    access.add(Access.to(Kinds.SECRETS, verbs).named("cloudprovider"));
    return this;
  }

  /** Adds a watch for when the operation annotation is ignored. */
  @CanIgnoreReturnValue
  public ExtensionKind<R> alsoWatches(FurtherWatch<?> watch) {
    watchesWhenIgnoringAnnotation.add(watch);
    return this;
  }

  /** Adds a watch, whether or not the operation annotation is ignored. */
  @CanIgnoreReturnValue
  public ExtensionKind<R> alwaysWatches(FurtherWatch<?> watch) {
    watches.add(watch);
    return this;
  }

  @CanIgnoreReturnValue
  public ExtensionKind<R> hooks(Hooks<R> own) {
    hooks = own;
    return this;
  }

  /** Sets what follows the slash in the finalizer. */
  @CanIgnoreReturnValue
  public ExtensionKind<R> finalizedAs(String suffix) {
    checkArgument(
        Names.isLabelValue(suffix),
        "\"%s\" cannot end a finalizer; use up to 63 letters, digits and -",
        suffix);
    finalizerSuffix = suffix;
    return this;
  }

  @CanIgnoreReturnValue
  public ExtensionKind<R> limitedTo(Duration limit) {
    timeLimit = limit;
    return this;
  }

  public Class<R> type() {
    return type;
  }

  /** The default name of its controller. */
  public String controllerName() {
    return name.toLowerCase(Locale.ROOT);
  }

  public String finalizer() {
    return ExtensionResource.GROUP + "/" + finalizerSuffix;
  }

  public Duration timeLimit() {
    return timeLimit;
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  /** The decisions of a controller with this selection and finalizer. */
  public ReconcilePolicy<R> policy(Selection<R> selection, String finalizer) {
    return new ReconcilePolicy<>(selection, traits, finalizer, hooks::guard);
  }

  String line(Verb called, Line line) {
    Verb verb = called == Verb.FORCE_DELETE ? Verb.DELETE : called;
    String own = irregular.getOrDefault(List.of(verb, line), "");
    if (!own.isEmpty()) {
      return own;
    }
    return switch (line) {
      case PROCESSING ->
          switch (verb) {
            case RECONCILE -> "Reconciling the " + name;
            case RESTORE -> "Restoring the " + name;
            case MIGRATE -> "Migrating the " + name;
            case DELETE, FORCE_DELETE -> "Deleting the " + name;
          };
      case SUCCESS ->
          switch (verb) {
            case RECONCILE -> "Successfully reconciled " + name;
            case RESTORE -> "Successfully restored " + name;
            case MIGRATE -> "Successfully migrated " + name;
            case DELETE, FORCE_DELETE -> "Successfully deleted " + name;
          };
      case ERROR ->
          switch (verb) {
            case RECONCILE -> "Error reconciling " + name;
            case RESTORE -> "Error restoring " + name;
            case MIGRATE -> "Error migrating " + name;
            case DELETE, FORCE_DELETE -> "Error deleting " + name;
          };
      case INVALID -> line(verb, Line.ERROR);
    };
  }
}
