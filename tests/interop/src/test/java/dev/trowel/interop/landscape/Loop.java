package dev.trowel.interop.landscape;

import dev.trowel.core.client.Source;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a step on one thread whenever a watched object changes. The step sees all objects, and is
 * repeated while it has left work unfinished.
 */
final class Loop implements AutoCloseable {
  interface Action {
    void on(AnyObject object) throws Exception;
  }

  /** Why an object has to wait. */
  static final class NotYet extends Exception {
    NotYet(String reason) {
      super(reason, null, false, false);
    }
  }

  private static final Logger LOG = LoggerFactory.getLogger(Loop.class);

  private final String name;
  private final Semaphore changes = new Semaphore(1);
  private final List<RunningControllers> watches = new CopyOnWriteArrayList<>();
  private final Set<String> logged = new HashSet<>();
  private boolean unfinished;
  private volatile boolean closed;

  Loop(String name) {
    this.name = name;
  }

  /** Returns the objects of a source from then on, oldest first. */
  Supplier<List<AnyObject>> watch(Server server, Source<AnyObject> source) {
    Map<ObjectKey, AnyObject> objects = Collections.synchronizedMap(new LinkedHashMap<>());
    Cache.Listener<AnyObject> listener =
        (before, after) -> {
          if (after == null) {
            objects.remove(before.key());
          } else {
            objects.put(after.key(), after);
          }
          wake();
        };
    watches.add(
        Controllers.start(
            server.api().fabric8(),
            Controller.of("watch", List.of(), setup -> setup.cache(source).listen(listener))));
    return () -> List.of(objects.values().toArray(new AnyObject[0]));
  }

  void wake() {
    changes.release();
  }

  void start(Runnable step) {
    Sockets.inBackground(
        name,
        () -> {
          while (!closed) {
            changes.drainPermits();
            unfinished = false;
            step.run();
            // Changes come in bursts, and the watches have yet to report the step's own.
            Thread.sleep(200);
            var unused =
                changes.tryAcquire(unfinished ? 300 : Long.MAX_VALUE, TimeUnit.MILLISECONDS);
          }
        });
  }

  /** One object that fails does not stop the others. Each reason is logged once. */
  void forEach(List<AnyObject> objects, Action action) {
    for (AnyObject object : objects) {
      try {
        action.on(object);
      } catch (Exception | AssertionError e) {
        unfinished = true;
        if (!closed && logged.add(object + " " + e)) {
          LOG.warn("{}: {}: {}", name, object, e.toString());
        }
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    wake();
    watches.forEach(RunningControllers::close);
  }
}
