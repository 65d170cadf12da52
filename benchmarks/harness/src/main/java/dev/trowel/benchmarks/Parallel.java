package dev.trowel.benchmarks;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Sends a benchmark's own requests, four at a time. */
final class Parallel {
  private Parallel() {}

  static <T> void forEach(List<T> items, Consumer<T> action) {
    ExecutorService pool = Executors.newFixedThreadPool(4);
    try {
      items.stream()
          .map(item -> CompletableFuture.runAsync(() -> action.accept(item), pool))
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      pool.shutdownNow();
    }
  }
}
