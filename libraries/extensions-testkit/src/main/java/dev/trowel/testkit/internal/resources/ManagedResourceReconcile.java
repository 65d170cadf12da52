package dev.trowel.testkit.internal.resources;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.SecretData;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.Writer;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ConditionStatus;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.testkit.ResourceManager;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** One reconcile of the resource manager of one class over one ManagedResource. */
public record ManagedResourceReconcile(
    ApiClient seed, Writer<AnyObject> writer, Target target, String className) {
  private static final String APPLIED = "ResourcesApplied";
  private static final String HEALTHY = "ResourcesHealthy";
  private static final String PROGRESSING = "ResourcesProgressing";
  private static final String PENDING = "DeletionPending";

  /** Ends a reconcile that has to be repeated. */
  private static final class Unfinished extends Exception {
    private static final long serialVersionUID = 1;
    private final String reason;

    Unfinished(String reason, String message) {
      super(message);
      this.reason = reason;
    }
  }

  public static String finalizerOf(String className) {
    return Marks.PREFIX
        + "gardener-resource-manager"
        + (className.isEmpty() ? "" : "-" + className);
  }

  public static List<String> secretNames(AnyObject managedResource) {
    return managedResource.json().at("/spec/secretRefs").findValuesAsText("name");
  }

  /** Returns whether it is finished. */
  public boolean apply(Function<AnyObject, ResourceManager.Health> health) {
    AnyObject owner = writer.addFinalizer(finalizerOf(className));
    try {
      Payload payload = Payload.of(secretsOf(owner));
      List<AnyObject> all = payload.objects().stream().map(target::placed).toList();
      List<Overlay> wanted =
          all.stream().filter(it -> !isIgnored(it)).map(it -> new Overlay(owner, it)).toList();
      if (!owner.json().at("/status/secretsDataChecksum").asText().equals(payload.checksum())) {
        announce(ConditionStatus.UNKNOWN, ConditionStatus.UNKNOWN, "ChecksPending");
      }
      retireAllBut(all);
      all.stream()
          .filter(ManagedResourceReconcile::isIgnored)
          .forEach(it -> target.release(ObjectRef.of(it), owner.key()));
      for (Overlay overlay : wanted) {
        try {
          target.apply(overlay);
        } catch (RuntimeException e) {
          throw new Unfinished("ApplyFailed", overlay.ref() + ": " + ApiFailure.messageOf(e));
        }
      }
      if (!payload.incomplete().isEmpty()) {
        throw new Unfinished("ApplyFailed", payload.incomplete().get(0));
      }
      writer.editStatusJson(
          Writer.Guard.VERSION,
          status -> {
            status.put("observedGeneration", owner.generation());
            status.put("secretsDataChecksum", payload.checksum());
            status.putArray("resources").addAll(wanted.stream().map(Overlay::entry).toList());
            outcome(payload, wanted, health).forEach(it -> it.storeIn(status, Instant.now()));
          });
      return true;
    } catch (Unfinished e) {
      report(e);
      return false;
    }
  }

  /** Returns whether it is finished. */
  public boolean delete() {
    try {
      if (!writer.current().field(Boolean.class, "spec", "keepObjects").orElse(false)) {
        announce(ConditionStatus.FALSE, ConditionStatus.TRUE, PENDING);
        retireAllBut(List.of());
      }
      writer.removeFinalizer(finalizerOf(className));
      return true;
    } catch (Unfinished e) {
      report(e);
      return false;
    }
  }

  private List<SecretData> secretsOf(AnyObject owner) throws Unfinished {
    List<SecretData> secrets = new ArrayList<>();
    for (String name : secretNames(owner)) {
      secrets.add(
          SecretData.read(seed, new ObjectKey(owner.namespace(), name))
              .orElseThrow(
                  () -> new Unfinished("CannotReadSecret", "Secret \"" + name + "\" not found")));
    }
    return secrets;
  }

  private void retireAllBut(List<AnyObject> staying) throws Unfinished {
    Set<String> identities =
        staying.stream().map(it -> ObjectRef.of(it).identity()).collect(toSet());
    List<ObjectRef> pending = new ArrayList<>();
    for (JsonNode entry : writer.current().json().at("/status/resources")) {
      ObjectRef ref = ObjectRef.ofEntry(entry);
      try {
        if (!identities.contains(ref.identity()) && !target.retire(ref)) {
          pending.add(ref);
        }
      } catch (KubernetesClientException e) {
        throw new Unfinished("DeletionFailed", ref + ": " + ApiFailure.messageOf(e));
      }
    }
    if (!pending.isEmpty()) {
      throw new Unfinished(PENDING, "Still being deleted: " + pending);
    }
  }

  /** Says that work has begun. The reason of an earlier failure stays, so that it can be seen. */
  private void announce(ConditionStatus healthy, ConditionStatus progressing, String reason) {
    if (!writer
        .current()
        .json()
        .at("/status/conditions")
        .findValuesAsText("reason")
        .contains(reason)) {
      String message = "The objects are being changed.";
      store(
          Condition.of(HEALTHY, healthy, reason, message),
          Condition.of(PROGRESSING, progressing, reason, message),
          Condition.of(
              APPLIED,
              ConditionStatus.PROGRESSING,
              reason.equals(PENDING) ? PENDING : "ApplyProgressing",
              message));
    }
  }

  private void report(Unfinished problem) {
    store(
        Condition.of(
            APPLIED,
            problem.reason.equals(PENDING) ? ConditionStatus.PROGRESSING : ConditionStatus.FALSE,
            problem.reason,
            String.valueOf(problem.getMessage())));
  }

  private void store(Condition... conditions) {
    writer.editStatusJson(
        Writer.Guard.VERSION,
        status -> Stream.of(conditions).forEach(it -> it.storeIn(status, Instant.now())));
  }

  private static List<Condition> outcome(
      Payload payload, List<Overlay> wanted, Function<AnyObject, ResourceManager.Health> health) {
    Map<String, Condition> conditions = new TreeMap<>();
    Consumer<Condition> set = condition -> conditions.put(condition.type(), condition);
    set.accept(
        payload.errors().isEmpty()
            ? Condition.of(APPLIED, ConditionStatus.TRUE, "ApplySucceeded", "All is applied.")
            : Condition.of(
                APPLIED,
                ConditionStatus.FALSE,
                "DecodingFailed",
                String.join("; ", payload.errors())));
    set.accept(Condition.of(HEALTHY, ConditionStatus.TRUE, HEALTHY, "All is healthy."));
    set.accept(
        Condition.of(
            PROGRESSING, ConditionStatus.FALSE, "ResourcesRolledOut", "All is rolled out."));
    for (Overlay overlay : wanted) {
      AnyObject object = overlay.wanted();
      ResourceManager.Health found = health.apply(object);
      if (found != ResourceManager.Health.HEALTHY && !Marks.has(object, "skip-health-check")) {
        boolean rolling = found == ResourceManager.Health.PROGRESSING;
        String word = found.name().toLowerCase(Locale.ROOT);
        set.accept(
            Condition.of(
                rolling ? PROGRESSING : HEALTHY,
                rolling ? ConditionStatus.TRUE : ConditionStatus.FALSE,
                object.getKind() + found.name().charAt(0) + word.substring(1),
                object + " is " + word));
      }
    }
    return List.copyOf(conditions.values());
  }

  private static boolean isIgnored(AnyObject object) {
    return "Ignore".equals(object.annotations().get(Marks.PREFIX + "mode"));
  }
}
