package dev.trowel.examples.scripted;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.infrastructure.InfrastructureController;
import dev.trowel.runner.ExtensionRunner;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Serves Infrastructures of the type {@code scripted}. It prints a line for each call, and then
 * follows the {@link Script}.
 */
public final class ScriptedProvider implements Actuator<Infrastructure> {
  private final Map<String, Integer> calls = new ConcurrentHashMap<>();

  private ScriptedProvider() {}

  /** Takes the runner's flags and {@code --workers}. */
  public static void main(String[] args) {
    ExtensionRunner.named("provider-scripted")
        .flag("--workers", "5", "How many objects are served at once.")
        .with(
            flags ->
                InfrastructureController.builder("scripted", new ScriptedProvider())
                    .validator((infrastructure, context) -> Script.of(infrastructure).findings())
                    .workers(workers(flags.get("--workers")))
                    .build())
        .run(args);
  }

  private static int workers(String text) {
    if (!text.matches("[1-9]\\d{0,3}")) {
      throw new IllegalArgumentException(
          "--workers must be a number from 1 to 9999, but is " + text);
    }
    return Integer.parseInt(text);
  }

  @Override
  public void reconcile(Infrastructure infrastructure, Context context)
      throws InterruptedException {
    play("reconcile", infrastructure, Script::reconcile);
  }

  @Override
  public void delete(Infrastructure infrastructure, Context context) throws InterruptedException {
    play("delete", infrastructure, Script::delete);
  }

  @Override
  public void forceDelete(Infrastructure infrastructure, Context context)
      throws InterruptedException {
    play("forceDelete", infrastructure, Script::forceDelete);
  }

  @Override
  public void migrate(Infrastructure infrastructure, Context context) throws InterruptedException {
    play("migrate", infrastructure, Script::migrate);
  }

  @Override
  public void restore(Infrastructure infrastructure, Context context) throws InterruptedException {
    play("restore", infrastructure, Script::restore);
  }

  private void play(
      String operation, Infrastructure infrastructure, Function<Script, Script.@Nullable Step> part)
      throws InterruptedException {
    System.out.println("CALL " + operation + " " + infrastructure.key());
    System.out.flush();
    int call = calls.merge(operation + " " + infrastructure.uid(), 1, Integer::sum);
    Script.Step step = part.apply(Script.of(infrastructure));
    if (step != null) {
      Thread.sleep(step.sleepMillis());
      Optional<ExtensionException> failure = step.failure(call);
      if (failure.isPresent()) {
        throw failure.get();
      }
    }
  }
}
