package dev.trowel.core;

import dev.trowel.core.model.ExtensionResource;
import java.util.List;

/**
 * Finds mistakes in an object before the actuator reconciles or restores it. A validator may call
 * the cloud.
 *
 * @param <R> the extension kind
 */
@FunctionalInterface
public interface ConfigValidator<R extends ExtensionResource<?, ?>> {
  /**
   * Returns all mistakes in the object. If the list is not empty, the actuator is not called. The
   * object then gets the code {@code ERR_CONFIGURATION_PROBLEM}, unless one of the findings is
   * {@linkplain FieldError#internal internal}. An exception is reported with its own codes.
   */
  List<FieldError> validate(R resource, Context context) throws Exception;
}
