package dev.trowel.core.internal.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.client.AnyObject;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.ResourceKind;
import dev.trowel.core.internal.failure.Failure;
import dev.trowel.core.internal.json.Json;
import dev.trowel.core.internal.time.MicroTime;
import dev.trowel.core.resource.ApiObject;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.time.Clock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Emits one controller's Events. An Event that cannot be stored is logged, and fails nothing. */
public record Events(Api api, String controller, Clock clock) {
  private static final Logger LOG = LoggerFactory.getLogger(Events.class);
  private static final ResourceKind<AnyObject> KIND =
      ResourceKind.untyped(io.fabric8.kubernetes.api.model.events.v1.Event.class);
  private static final int MAX_NOTE_BYTES = 1024;

  /** Says that something went as it should. */
  public void normal(ApiObject about, String reason, String message) {
    emit(about, "Normal", reason, message);
  }

  /** Says that something went wrong. */
  public void warning(ApiObject about, String reason, String message) {
    emit(about, "Warning", reason, message);
  }

  private void emit(ApiObject about, String type, String reason, String message) {
    ObjectNode event =
        Json.object()
            .put("type", type)
            .put("reason", reason)
            .put("note", fitted(message))
            .put("action", "Reconcile")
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
      api.create(KIND, about.namespace().isEmpty() ? "default" : about.namespace(), event);
    } catch (RuntimeException e) {
      LOG.warn(
          "The event {} about {} could not be stored: {}", reason, about, Failure.messageOf(e));
    }
  }

  /** As much of the message as the server accepts, cut between characters. */
  private static String fitted(String message) {
    CharBuffer text = CharBuffer.wrap(message);
    UTF_8.newEncoder().encode(text, ByteBuffer.allocate(MAX_NOTE_BYTES), true);
    return message.substring(0, text.position());
  }
}
