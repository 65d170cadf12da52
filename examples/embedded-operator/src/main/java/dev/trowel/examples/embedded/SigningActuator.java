package dev.trowel.examples.embedded;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.infrastructure.Infrastructure;

/** Stands for a provider's cloud calls: it reports which replica has served the object. */
record SigningActuator(String replica) implements Actuator<Infrastructure> {
  record Status(String servedBy) {}

  @Override
  public void reconcile(Infrastructure infrastructure, Context context) {
    context.setProviderStatus(new Status(replica));
  }

  @Override
  public void delete(Infrastructure infrastructure, Context context) {}
}
