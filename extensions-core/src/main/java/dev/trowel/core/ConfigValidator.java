package dev.trowel.core;

import dev.trowel.core.model.ExtensionResource;
import java.util.List;

/**
 * Checks an object before it is reconciled or restored, and may ask the cloud to do so.
 *
 * @param <R> the extension kind
 */
@FunctionalInterface
public interface ConfigValidator<R extends ExtensionResource<?, ?>> {
  /**
   * Returns all that is wrong. If there is anything, the actuator is not called and the object gets
   * {@code ERR_CONFIGURATION_PROBLEM}, unless one of the findings is {@linkplain
   * FieldError#internal internal}. An exception is reported with its own codes.
   */
  List<FieldError> validate(R resource, Context context) throws Exception;
}
