package dev.trowel.helm;

import dev.trowel.core.error.ExtensionException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Helm's template engine, which renders one chart at a time. Thread-safe.
 *
 * <p>It runs in a child process, because helm-java 0.0.21 cannot share one with a controller. Its
 * first render takes over SIGTERM, so that the JVM no longer shuts down. Each render leaves a
 * goroutine behind. It prints values to standard error, and it cannot be interrupted. Its {@code
 * lookup} reads the cluster that the process has credentials for.
 */
final class Engine implements AutoCloseable {
  /** The engine of all charts. It costs nothing until the first render. */
  static final Engine SHARED =
      new Engine(
          Path.of(System.getProperty("java.io.tmpdir")),
          500,
          Duration.ofMinutes(5),
          Duration.ofMinutes(1));

  /** The images and the values are documents, of which the second wins. */
  record Request(
      Chart chart,
      String release,
      String namespace,
      String kubernetesVersion,
      String images,
      String values) {}

  /** The text is the manifests, or else Helm's error, which may quote values. */
  record Answer(boolean succeeded, String text) {}

  private final Path temporary;
  private final int rendersPerProcess;
  private final Duration idleLimit;
  private final Duration renderLimit;
  private final ReentrantLock lock = new ReentrantLock(true);
  private @Nullable EngineProcess process;

  Engine(Path temporary, int rendersPerProcess, Duration idleLimit, Duration renderLimit) {
    this.temporary = temporary;
    this.rendersPerProcess = rendersPerProcess;
    this.idleLimit = idleLimit;
    this.renderLimit = renderLimit;
  }

  Answer render(Request request) throws InterruptedException {
    lock.lockInterruptibly();
    try {
      if (process != null) {
        try {
          return ask(process, request);
        } catch (IOException e) {
          // An idle process ends by itself. Rendering has no effects, so it can be repeated.
          close();
        }
      }
      process = EngineProcess.start(temporary, idleLimit);
      return ask(process, request);
    } catch (TimeoutException e) {
      throw new ExtensionException(
          "%s was not rendered within %d s".formatted(request.chart(), renderLimit.toSeconds()));
    } catch (IOException e) {
      throw new ExtensionException(
          "%s cannot be rendered, since Helm's engine does not run. It needs to write and execute files in %s: %s"
              .formatted(request.chart(), temporary, e),
          e);
    } finally {
      lock.unlock();
    }
  }

  /** Ends the process. The next render starts another. */
  @Override
  public void close() {
    lock.lock();
    try {
      if (process != null) {
        process.close();
        process = null;
      }
    } finally {
      lock.unlock();
    }
  }

  private Answer ask(EngineProcess running, Request request)
      throws IOException, InterruptedException, TimeoutException {
    boolean reusable = false;
    try {
      Answer answer = running.ask(request, renderLimit);
      reusable = running.answered() < rendersPerProcess;
      return answer;
    } finally {
      if (!reusable) {
        close();
      }
    }
  }
}
