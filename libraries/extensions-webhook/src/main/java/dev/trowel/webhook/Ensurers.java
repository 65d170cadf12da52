package dev.trowel.webhook;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;

/**
 * Several Ensurers, and which methods each of them overrides. A method is named by a reference, as
 * in {@code Ensurer::etcd}, so that the compiler checks it.
 */
final class Ensurers {
  /** Calls one method of an Ensurer with a value of type V, about a part of type T. */
  @FunctionalInterface
  interface Call<V, T> {
    void on(Ensurer ensurer, V value, EnsurerContext<T> context) throws Exception;
  }

  private final ListMultimap<Method, Ensurer> byMethod = ArrayListMultimap.create();

  Ensurers(List<Ensurer> ensurers) {
    for (Ensurer ensurer : ensurers) {
      List<Method> inherited = List.of(ensurer.getClass().getMethods());
      Stream.of(Ensurer.class.getMethods())
          .filter(method -> !inherited.contains(method))
          .forEach(method -> byMethod.put(method, ensurer));
    }
  }

  /** How many of the methods are overridden. */
  int overridden() {
    return byMethod.keySet().size();
  }

  <V, T> boolean override(Call<V, T> method) {
    return !overriding(method).isEmpty();
  }

  /** Finds out which method a reference means by calling it on an Ensurer that only takes note. */
  @SuppressWarnings("NullAway") // That Ensurer looks at no argument, and nobody at its result.
  <V, T> List<Ensurer> overriding(Call<V, T> method) {
    List<Ensurer> found = new ArrayList<>();
    InvocationHandler recorder =
        (proxy, called, arguments) -> {
          found.addAll(byMethod.get(called));
          return null;
        };
    Failable.run(() -> method.on(Reflection.newProxy(Ensurer.class, recorder), null, null));
    return found;
  }

  /** Calls those that override a method, in their order. */
  <V, T> void call(Call<V, T> method, V value, EnsurerContext<T> context) throws Exception {
    for (Ensurer ensurer : overriding(method)) {
      method.on(ensurer, value, context);
    }
  }
}
