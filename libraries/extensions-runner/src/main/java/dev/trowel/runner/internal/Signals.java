package dev.trowel.runner.internal;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns SIGTERM and SIGINT into a call. A shutdown hook would not do: the exit code would be 143,
 * and other hooks would close a provider's cloud clients under its running reconciles.
 */
public final class Signals {
  private Signals() {}

  /** Closing it brings back what the signals did before. */
  public interface Handler extends AutoCloseable {
    @Override
    void close();
  }

  /** By reflection, since javac's warning about this supported class cannot be suppressed. */
  @CanIgnoreReturnValue
  public static Handler onTermination(Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      var run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(action);
      Object handler =
          MethodHandleProxies.asInterfaceInstance(
              handlerType, MethodHandles.dropArguments(run, 0, signal));
      java.lang.reflect.Method handle = signal.getMethod("handle", signal, handlerType);
      Map<Object, Object> before = new HashMap<>();
      for (String name : List.of("TERM", "INT")) {
        Object each = signal.getConstructor(String.class).newInstance(name);
        before.put(each, handle.invoke(null, each, handler));
      }
      return () ->
          before.forEach(
              (each, previous) -> {
                try {
                  handle.invoke(null, each, previous);
                } catch (ReflectiveOperationException e) {
                  throw new IllegalStateException(e);
                }
              });
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "signals cannot be handled; the Java runtime needs the module jdk.unsupported", e);
    }
  }
}
