package dev.trowel.kinds;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.model.ExtensionResource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** An actuator for any kind that notes its calls, and does what a test has told it to. */
final class Recorder<R extends ExtensionResource<?, ?>> implements Actuator<R> {
  interface Behaviour<R> {
    void act(R resource, Context context) throws Exception;
  }

  final List<String> calls = new CopyOnWriteArrayList<>();
  private final Map<String, Behaviour<R>> behaviours = new ConcurrentHashMap<>();

  void on(String method, Behaviour<R> behaviour) {
    behaviours.put(method, behaviour);
  }

  void fail(String method, Exception failure) {
    on(
        method,
        (resource, context) -> {
          throw failure;
        });
  }

  void succeed(String method) {
    behaviours.remove(method);
  }

  @Override
  public void reconcile(R resource, Context context) throws Exception {
    call("reconcile", resource, context);
  }

  @Override
  public void delete(R resource, Context context) throws Exception {
    call("delete", resource, context);
  }

  @Override
  public void forceDelete(R resource, Context context) throws Exception {
    call("forceDelete", resource, context);
  }

  @Override
  public void migrate(R resource, Context context) throws Exception {
    call("migrate", resource, context);
  }

  @Override
  public void restore(R resource, Context context) throws Exception {
    call("restore", resource, context);
  }

  private void call(String method, R resource, Context context) throws Exception {
    calls.add(method);
    behaviours.getOrDefault(method, (ignored, unused) -> {}).act(resource, context);
  }
}
