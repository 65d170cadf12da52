package dev.trowel.webhook;

import com.google.common.collect.ImmutableListMultimap;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;

/** Several Ensurers, and which methods each of them overrides. */
final class Ensurers {
  /** Calls one method of an Ensurer with a value of type V, about a part of type T. */
  @FunctionalInterface
  interface Call<V, T> {
    void on(Ensurer ensurer, V value, EnsurerContext<T> context) throws Exception;
  }

  private final ImmutableListMultimap<String, Ensurer> byMethod;

  Ensurers(List<Ensurer> ensurers) {
    ImmutableListMultimap.Builder<String, Ensurer> overriding = ImmutableListMultimap.builder();
    for (Ensurer ensurer : ensurers) {
      Stream.of(ensurer.getClass().getMethods())
          .filter(method -> method.getDeclaringClass() != Ensurer.class)
          .map(Method::getName)
          .distinct()
          .forEach(name -> overriding.put(name, ensurer));
    }
    this.byMethod = overriding.build();
  }

  boolean override(String method) {
    return byMethod.containsKey(method);
  }

  List<Ensurer> overriding(String method) {
    return byMethod.get(method);
  }

  /** Calls those that override a method, in their order. */
  <V, T> void call(String method, Call<V, T> call, V value, EnsurerContext<T> context)
      throws Exception {
    for (Ensurer ensurer : overriding(method)) {
      call.on(ensurer, value, context);
    }
  }
}
