package dev.trowel.core.internal.runtime;

import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.resource.ObjectKey;

/** Lets tests in other packages make a pass that has no cluster. */
public final class Passes {
  private Passes() {}

  public static Pass fresh() {
    return new RunningReconcile(
        "test", ObjectKey.clusterScoped("test"), null, Runnable::run, null, null);
  }
}
