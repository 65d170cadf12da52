package dev.trowel.core.internal.runtime;

/** Lets tests in other packages make the cancellation of a pass. */
public final class Cancellations {
  private Cancellations() {}

  public static Cancellation fresh() {
    return new Cancellation(new Tasks());
  }
}
