package dev.trowel.infrastructure;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.Actuator;
import dev.trowel.core.ConfigValidator;
import dev.trowel.core.controller.ExtensionControllerBuilder;
import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.internal.lifecycle.ExtensionKind;
import dev.trowel.core.internal.lifecycle.ExtensionKind.Wording;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Builds the controller that serves the Infrastructures of one provider type. */
public final class InfrastructureController {
  /** The finalizer that the controller keeps on an object while it may have cloud resources. */
  public static final String FINALIZER = "extensions.gardener.cloud/infrastructure";

  private static final ExtensionKind<Infrastructure> KIND =
      new ExtensionKind<>(
          Infrastructure.class,
          "infrastructure",
          FINALIZER,
          Duration.ofMinutes(20),
          InfrastructureController::wording);

  private InfrastructureController() {}

  /**
   * Starts a controller's description.
   *
   * @param type the value of {@code spec.type} that it serves
   */
  public static Builder builder(String type, Actuator<Infrastructure> actuator) {
    return new Builder(type, actuator);
  }

  /** Gardener's own strings, with their uneven capitals. */
  private static Wording wording(Verb verb) {
    return switch (verb) {
      case RECONCILE ->
          new Wording(
              "Reconciling the infrastructure",
              "Successfully reconciled infrastructure",
              "Error reconciling infrastructure",
              "Error checking infrastructure config");
      case RESTORE ->
          new Wording(
              "Restoring the Infrastructure",
              "Successfully restored Infrastructure",
              "Error restoring Infrastructure",
              "Error checking Infrastructure config");
      case MIGRATE ->
          new Wording(
              "Starting migration of the Infrastructure",
              "Successfully migrated Infrastructure",
              "Error migrating Infrastructure");
      case DELETE, FORCE_DELETE ->
          new Wording(
              "Deleting the Infrastructure",
              "Successfully deleted Infrastructure",
              "Error deleting Infrastructure");
    };
  }

  /** The options of an Infrastructure controller. Its time limit is 20 minutes by default. */
  public static final class Builder extends ExtensionControllerBuilder<Infrastructure, Builder> {
    private @Nullable ConfigValidator<Infrastructure> validator;

    private Builder(String type, Actuator<Infrastructure> actuator) {
      super(KIND, type, actuator);
    }

    /** Checks each object before it is reconciled or restored. */
    @CanIgnoreReturnValue
    public Builder validator(ConfigValidator<Infrastructure> validator) {
      this.validator = requireNonNull(validator, "validator");
      return this;
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    protected ConfigValidator<Infrastructure> configValidator() {
      return validator == null ? super.configValidator() : validator;
    }
  }
}
