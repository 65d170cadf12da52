package dev.trowel.core.internal.shared.options;

import java.lang.invoke.VarHandle;
import java.util.function.Consumer;

/**
 * An immutable value whose options are set by methods that return a copy. An option is a field that
 * starts with its default, holds something immutable, and is assigned only in {@link #copyWith}.
 *
 * @param <S> the class that extends this one
 */
public abstract class Copyable<S extends Copyable<S>> implements Cloneable {
  /** A copy with all fields, which is changed before anybody else sees it. */
  @SuppressWarnings("unchecked") // A clone has the class of the original.
  protected final S copyWith(Consumer<S> change) {
    try {
      S copy = (S) clone();
      change.accept(copy);
      VarHandle.releaseFence(); // As after a constructor, so that other threads see it whole.
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
