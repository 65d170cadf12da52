package dev.trowel.core.internal.lifecycle;

import dev.trowel.core.Actuator;
import dev.trowel.core.ConfigValidator;
import dev.trowel.core.Context;
import dev.trowel.core.FieldError;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.internal.ownership.OwnerCheckSettings;
import dev.trowel.core.model.ExtensionResource;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An author's code and choices for the reconciles over one kind.
 *
 * @param ownerCheck null if owners are not checked
 */
public record Provider<R extends ExtensionResource<?, ?>>(
    ExtensionKind<R> kind,
    Actuator<R> actuator,
    ConfigValidator<R> validator,
    KnownCodes knownCodes,
    @Nullable OwnerCheckSettings ownerCheck,
    Clock clock) {

  void call(Verb verb, R resource, Context context) throws Exception {
    switch (verb) {
      case RECONCILE -> actuator.reconcile(resource, context);
      case RESTORE -> actuator.restore(resource, context);
      case MIGRATE -> actuator.migrate(resource, context);
      case DELETE -> actuator.delete(resource, context);
      case FORCE_DELETE -> actuator.forceDelete(resource, context);
    }
  }

  /** Raises the validator's findings, if any, as one exception. */
  void validate(R resource, Context context) throws Exception {
    List<FieldError> findings = validator.validate(resource, context).stream().distinct().toList();
    if (findings.isEmpty()) {
      return;
    }
    String message = findings.size() == 1 ? findings.get(0).toString() : findings.toString();
    throw findings.stream().anyMatch(FieldError::isInternal)
        ? new ExtensionException(message)
        : new ExtensionException(message, ErrorCode.CONFIGURATION_PROBLEM);
  }
}
