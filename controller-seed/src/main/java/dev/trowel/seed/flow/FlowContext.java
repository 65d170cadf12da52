package dev.trowel.seed.flow;

import java.util.concurrent.Executor;

/**
 * What a flow runs on.
 *
 * @deprecated use {@link dev.trowel.core.flow.FlowContext}
 */
@Deprecated
public interface FlowContext extends dev.trowel.core.flow.FlowContext {
  @Override
  Executor executor();

  @Override
  void progress(int percent, String description);
}
