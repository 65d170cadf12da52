package dev.trowel.kinds;

import dev.trowel.core.internal.lifecycle.Hooks;
import dev.trowel.core.internal.lifecycle.Operation;
import org.jspecify.annotations.Nullable;

/**
 * Reports the load balancer's address. An empty result never removes an address that was reported
 * earlier.
 */
final class ExposureHooks implements Hooks<SelfHostedShootExposure> {
  @Override
  public void outcome(Operation<SelfHostedShootExposure> operation, @Nullable Throwable failure) {
    operation
        .result(SelfHostedShootExposure.INGRESS)
        .filter(endpoints -> !endpoints.isEmpty())
        .ifPresent(endpoints -> operation.report("ingress", endpoints));
  }
}
