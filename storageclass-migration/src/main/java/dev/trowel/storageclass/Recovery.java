package dev.trowel.storageclass;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.json.Json;
import dev.trowel.storageclass.internal.Classes;
import dev.trowel.storageclass.internal.Rules;
import dev.trowel.storageclass.plan.ClassOutcome;
import dev.trowel.storageclass.plan.ClassResult;
import dev.trowel.storageclass.plan.ClassResult.Difference;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Brings a journal to its end, from whatever state its class is in. A replacement that has just
 * deleted its class ends the same way as one that crashed there.
 *
 * <p>A journal goes only after a class other than its {@code previous} was seen, later than the
 * journal was read.
 */
record Recovery(ClassStore store, Rules rules, Duration patience, Consumer<String> warn) {
  /** Settles the journal of a class, if there is one. Returns a result if it created the class. */
  Optional<ClassResult> settle(String name) {
    return store.journal(name).flatMap(journal -> settle(journal, store.find(name)));
  }

  /**
   * Settles a journal that this run does not carry on. Returns a result if the class had to be
   * created.
   *
   * @param seen the class, read after the journal
   */
  Optional<ClassResult> settle(Journal journal, Optional<ObjectNode> seen) {
    Optional<ObjectNode> live = seen;
    if (live.isPresent() && journal.isFor(live.get())) {
      live = fence(journal, live.get());
    }
    if (live.isEmpty()) {
      return Optional.of(fill(journal));
    }
    tidyUp(journal, live.get());
    return Optional.empty();
  }

  /**
   * Creates the class of a journal, which is absent. If that is refused, it brings the old one
   * back.
   */
  ClassResult fill(Journal journal) {
    try {
      try {
        ObjectNode found = ensure(journal.replacement());
        tidyUp(journal, withCarriedMetadata(found, journal.replacement()));
        return rules.isSatisfied(found, journal.replacement())
            ? result(journal, ClassOutcome.REPLACED, "the replacement is finished")
            : result(
                journal,
                ClassOutcome.CONFLICT,
                "someone else created it first, or a webhook changed it");
      } catch (KubernetesClientException refusal) {
        if (!ApiFailure.isRefusal(refusal)) {
          throw refusal;
        }
        ObjectNode old = Classes.creatable(journal.previous());
        ObjectNode found = ensure(old);
        tidyUp(journal, found);
        return rules.isSatisfied(found, old)
            ? result(
                journal,
                ClassOutcome.ROLLED_BACK,
                "the old class is back, because the new one was refused: "
                    + ApiFailure.messageOf(refusal))
            : result(
                journal,
                ClassOutcome.CONFLICT,
                "someone else created it while ours was refused: " + ApiFailure.messageOf(refusal));
      }
    } catch (RuntimeException e) {
      return incomplete(journal, e);
    }
  }

  /** Reads a class whose delete had no clear answer, for as long as a create would be retried. */
  Optional<ObjectNode> look(Journal journal) {
    return persistently(() -> store.find(journal.className()));
  }

  ClassResult incomplete(Journal journal, RuntimeException cause) {
    return new ClassResult(
        journal.className(),
        ClassOutcome.INCOMPLETE,
        "it may be absent; %s is kept, and the next run finishes the job: %s"
            .formatted(journal.stored(), ApiFailure.messageOf(cause)),
        differences(journal),
        Json.text(Classes.creatable(journal.previous())));
  }

  /** Makes the class a newer version, so that the delete of a run that is only paused will fail. */
  private Optional<ObjectNode> fence(Journal journal, ObjectNode live) {
    try {
      return Optional.of(store.patchMetadata(live, fenceValue(journal.stored().uid())));
    } catch (KubernetesClientException e) {
      if (!ClassStore.isOvertaken(e)) {
        throw e;
      }
      return store.find(journal.className());
    }
  }

  /** Creates a class, and returns it or whichever one was faster. */
  private ObjectNode ensure(ObjectNode body) {
    return persistently(
        () -> {
          try {
            return store.create(body);
          } catch (KubernetesClientException e) {
            if (!ApiFailure.CONFLICT.is(e)) {
              throw e;
            }
            // One that is on its way out does not count.
            return store
                .find(Classes.name(body))
                .filter(found -> !found.path("metadata").has("deletionTimestamp"))
                .orElseThrow(() -> e);
          }
        });
  }

  private static ObjectNode missingMetadata(ObjectNode found, ObjectNode replacement) {
    ObjectNode missing = Json.object();
    for (String map : Classes.CARRIED) {
      for (var entry : replacement.path("metadata").path(map).properties()) {
        if (!found.path("metadata").path(map).has(entry.getKey())) {
          missing.withObjectProperty(map).set(entry.getKey(), entry.getValue());
        }
      }
    }
    return missing;
  }

  private ObjectNode withCarriedMetadata(ObjectNode found, ObjectNode replacement) {
    try {
      return store.amendMetadata(found, now -> missingMetadata(now, replacement));
    } catch (KubernetesClientException e) {
      warn.accept(
          "%s: its labels and annotations could not be carried over: %s"
              .formatted(Classes.name(found), ApiFailure.messageOf(e)));
      return found;
    }
  }

  /**
   * The class exists, so nothing here is a failure. After an outage the journal stays, and the next
   * run tries again.
   */
  private void tidyUp(Journal journal, ObjectNode live) {
    try {
      try {
        store.amendMetadata(live, now -> handBack(journal, now));
      } catch (KubernetesClientException e) {
        if (ClassStore.isTransient(e)) {
          throw e;
        }
        warn.accept(
            "%s: its metadata could not be handed back: %s"
                .formatted(journal.className(), ApiFailure.messageOf(e)));
      }
      store.api().delete(journal.stored());
    } catch (KubernetesClientException e) {
      warn.accept(
          "%s: %s is left for the next run: %s"
              .formatted(journal.className(), journal.stored(), ApiFailure.messageOf(e)));
    }
  }

  /** The metadata patch that removes this migration's traces from a class; empty if it has none. */
  private static ObjectNode handBack(Journal journal, ObjectNode live) {
    if (live.at("/metadata/annotations").has(Classes.FENCE)) {
      return fenceValue(null);
    }
    JsonNode earlier = journal.previous().at("/metadata/managedFields");
    JsonNode present = live.at("/metadata/managedFields");
    List<String> managers = present.findValuesAsText("manager");
    ObjectNode patch = Json.object();
    if (!live.at("/metadata/uid").equals(journal.previous().at("/metadata/uid"))
        && !earlier.isEmpty()
        && managers.contains(Journal.MANAGER)) {
      // Or else the old manager's next server-side apply of a carried label would conflict with us.
      Predicate<JsonNode> ours = entry -> entry.path("manager").asText().equals(Journal.MANAGER);
      Stream.concat(
              earlier
                  .valueStream()
                  .filter(ours.or(entry -> !managers.contains(entry.path("manager").asText()))),
              present.valueStream().filter(ours.negate()))
          .forEach(patch.putArray("managedFields")::add);
    }
    return patch;
  }

  /**
   * Repeats a request after an outage or a 409. Unlike the core's waits it is not interrupted: a
   * shutdown waits while a class is absent.
   */
  private <T> T persistently(Supplier<T> request) {
    Stopwatch waited = Stopwatch.createStarted();
    for (long pause = 50; ; pause = Math.min(2 * pause, 1000)) {
      try {
        return request.get();
      } catch (KubernetesClientException e) {
        if ((!ClassStore.isTransient(e) && !ApiFailure.CONFLICT.is(e))
            || waited.elapsed().compareTo(patience) >= 0) {
          throw e;
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(pause));
      }
    }
  }

  private ClassResult result(Journal journal, ClassOutcome outcome, String reason) {
    return new ClassResult(journal.className(), outcome, reason, differences(journal), null);
  }

  private List<Difference> differences(Journal journal) {
    return Classes.differences(journal.previous(), journal.replacement(), rules.driving());
  }

  private static ObjectNode fenceValue(@Nullable String value) {
    return Json.object().set("annotations", Json.object().put(Classes.FENCE, value));
  }
}
