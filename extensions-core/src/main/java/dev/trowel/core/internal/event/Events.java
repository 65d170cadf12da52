package dev.trowel.core.internal.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.internal.client.AnyObject;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.ResourceKind;
import dev.trowel.core.internal.failure.Failure;
import dev.trowel.core.internal.json.Json;
import dev.trowel.core.internal.time.MicroTime;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.time.Clock;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Emits one controller's Events. An Event that cannot be stored is logged, and fails nothing. */
public record Events(Api api, String controller, Clock clock) {
  private static final Logger LOG = LoggerFactory.getLogger(Events.class);
  private static final ResourceKind<AnyObject> KIND =
      ResourceKind.untyped(io.fabric8.kubernetes.api.model.events.v1.Event.class);

  /** The longest message that the server accepts. */
  public static final int MAX_NOTE_BYTES = 1024;

  /** Says that something went as it should. */
  public void normal(ApiObject about, String reason, String message) {
    emit(about, "Normal", reason, "Reconcile", message);
  }

  /** Says that something went wrong. */
  public void warning(ApiObject about, String reason, String message) {
    emit(about, "Warning", reason, "Reconcile", message);
  }

  /** Counts a repeat on an Event that was emitted before. Returns false if that has expired. */
  public boolean repeat(ObjectKey event, int count) {
    ObjectNode patch = Json.object();
    patch
        .putObject("series")
        .put("count", count)
        .put("lastObservedTime", MicroTime.format(clock.instant()));
    try {
      api.patch(KIND, event, Api.Part.MAIN, patch);
      return true;
    } catch (KubernetesClientException e) {
      return false;
    }
  }

  /** Emits any Event, and returns its key if it was stored. */
  @CanIgnoreReturnValue
  public Optional<ObjectKey> emit(
      ApiObject about, String type, String reason, String action, String message) {
    ObjectNode event =
        Json.object()
            .put("type", type)
            .put("reason", reason)
            .put("note", fitted(message))
            .put("action", action)
            .put("reportingController", controller)
            .put("reportingInstance", controller)
            .put("eventTime", MicroTime.format(clock.instant()));
    event.putObject("metadata").put("generateName", about.name() + "-");
    event
        .putObject("regarding")
        .put("apiVersion", about.getApiVersion())
        .put("kind", about.getKind())
        .put("namespace", about.namespace())
        .put("name", about.name())
        .put("uid", about.uid());
    try {
      return Optional.of(
          api.create(KIND, about.namespace().isEmpty() ? "default" : about.namespace(), event)
              .key());
    } catch (RuntimeException e) {
      LOG.warn(
          "The event {} about {} could not be stored: {}", reason, about, Failure.messageOf(e));
      return Optional.empty();
    }
  }

  /** As much of the message as the server accepts, cut between characters. */
  private static String fitted(String message) {
    CharBuffer text = CharBuffer.wrap(message);
    UTF_8.newEncoder().encode(text, ByteBuffer.allocate(MAX_NOTE_BYTES), true);
    return message.substring(0, text.position());
  }
}
