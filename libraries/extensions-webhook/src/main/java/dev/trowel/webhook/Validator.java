package dev.trowel.webhook;

import dev.trowel.core.FieldError;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether an object may be written. Its changes to the object are discarded. It is called
 * from several threads at once. An {@code ExtensionException} or a checked exception also refuses
 * the write, and the writer is shown its text.
 *
 * @param <T> the class that objects are read as
 */
@FunctionalInterface
public interface Validator<T> {
  /**
   * Returns what is wrong with the object; an empty list allows the write. On creation, {@code old}
   * is null.
   */
  List<FieldError> validate(T object, @Nullable T old) throws Exception;

  /** A validator that also needs the request's context. */
  @FunctionalInterface
  interface InContext<T> {
    /**
     * Returns what is wrong with the object; an empty list allows the write. On creation, {@code
     * old} is null.
     */
    List<FieldError> validate(T object, @Nullable T old, RequestContext context) throws Exception;
  }
}
