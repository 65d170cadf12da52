package dev.trowel.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import dev.trowel.testkit.internal.webhooks.UnknownFields;
import dev.trowel.webhook.Webhook;
import io.fabric8.zjsonpatch.JsonDiff;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/**
 * The tests that any mutating webhook must pass, or else control planes roll and newer fields are
 * erased. Extend it, and supply the webhook and some objects. It needs no server.
 */
public abstract class MutatorContract {
  /** Two items in a random order look stable this often once in a million runs. */
  private static final int REPEATS = 10;

  /** For subclasses. */
  protected MutatorContract() {}

  /** Returns the webhook. Each call should build it anew, as a restart would. */
  protected abstract Webhook webhook();

  /** Objects as their writer sends them, in YAML with {@code apiVersion} and {@code kind}. */
  protected abstract List<String> samples();

  /** Returns how the webhook is called. Override it to change the Cluster or to add clients. */
  protected WebhookCall call() {
    return WebhookCall.to(webhook());
  }

  /**
   * Returns whether the webhook owns a part, and so may replace it with its unknown fields. By
   * default it owns none.
   *
   * @param path with list items by name, such as {@code /spec/template/spec/containers/sidecar}
   */
  protected boolean replacesWhole(String path) {
    return false;
  }

  /**
   * Checks that the webhook changes at least one sample. The other tests prove nothing otherwise.
   */
  @Test
  public void changesASample() {
    WebhookCall call = call();
    assertTrue(
        samples().stream()
            .map(call::parse)
            .anyMatch(sample -> !call.review(sample, null).json().equals(sample)),
        "the webhook changes none of the samples");
  }

  /** Checks that an update with its own output has the same content afterwards. */
  @Test
  public void isIdempotent() {
    forEachSample(
        (sample, first) ->
            requireSame(
                "is not idempotent",
                sample,
                unordered(first),
                unordered(call().review(first, first).json())));
  }

  /**
   * Checks that the result is the same each time, whether the writer sends the original or that
   * result.
   */
  @Test
  public void keepsItsOrder() {
    forEachSample(
        (sample, first) -> {
          for (int i = 0; i < REPEATS; i++) {
            for (ObjectNode sent : List.of(sample, first)) {
              requireSame("has no stable result", sample, first, call().review(sent, first).json());
            }
          }
        });
  }

  /** Fields that no model has survive, in the object, its specs and the items of its lists. */
  @Test
  public void keepsUnknownFields() {
    WebhookCall call = call();
    for (String text : samples()) {
      ObjectNode sample = UnknownFields.plantedIn(call.parse(text));
      assertEquals(
          List.of(),
          UnknownFields.lost(sample, call.review(sample, null).json()).stream()
              .filter(path -> !replacesWhole(path))
              .toList(),
          "the webhook drops unknown fields of " + describe(sample));
    }
  }

  private void forEachSample(BiConsumer<ObjectNode, ObjectNode> check) {
    WebhookCall call = call();
    samples().stream()
        .map(call::parse)
        .forEach(sample -> check.accept(sample, call.review(sample, null).json()));
  }

  private static void requireSame(String failure, JsonNode sample, JsonNode first, JsonNode later) {
    assertTrue(
        first.equals(later),
        () ->
            "the webhook %s for %s; a later write differs by %s"
                .formatted(failure, describe(sample), JsonDiff.asJson(first, later)));
  }

  private static String describe(JsonNode sample) {
    return sample.path("kind").asText() + " " + sample.at("/metadata/name").asText();
  }

  private static JsonNode unordered(JsonNode node) {
    if (node.isArray()) {
      return Json.object()
          .arrayNode()
          .addAll(
              node.valueStream()
                  .map(MutatorContract::unordered)
                  .sorted(Comparator.comparing(JsonNode::toString))
                  .toList());
    }
    TreeMap<String, JsonNode> fields = new TreeMap<>();
    node.forEachEntry((key, value) -> fields.put(key, unordered(value)));
    return node.isObject() ? Json.object().setAll(fields) : node;
  }
}
