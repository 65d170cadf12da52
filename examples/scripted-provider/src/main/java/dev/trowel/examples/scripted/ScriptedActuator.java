package dev.trowel.examples.scripted;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.ExtensionResource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prints a line for each call, and then follows the object's {@link Script}. */
final class ScriptedActuator<R extends ExtensionResource<?, ?>> implements Actuator<R> {
  private final Map<String, Integer> calls = new ConcurrentHashMap<>();

  @Override
  public void reconcile(R resource, Context context) throws InterruptedException {
    play("reconcile", resource, Script::reconcile);
  }

  @Override
  public void delete(R resource, Context context) throws InterruptedException {
    play("delete", resource, Script::delete);
  }

  @Override
  public void forceDelete(R resource, Context context) throws InterruptedException {
    play("forceDelete", resource, Script::forceDelete);
  }

  @Override
  public void migrate(R resource, Context context) throws InterruptedException {
    play("migrate", resource, Script::migrate);
  }

  @Override
  public void restore(R resource, Context context) throws InterruptedException {
    play("restore", resource, Script::restore);
  }

  private void play(String operation, R resource, Function<Script, Script.@Nullable Step> part)
      throws InterruptedException {
    System.out.println("CALL " + operation + " " + resource.key());
    System.out.flush();
    int call = calls.merge(operation + " " + resource.uid(), 1, Integer::sum);
    Script.Step step = part.apply(Script.of(resource));
    if (step != null) {
      Thread.sleep(step.sleepMillis());
      Optional<ExtensionException> failure = step.failure(call);
      if (failure.isPresent()) {
        throw failure.get();
      }
    }
  }
}
