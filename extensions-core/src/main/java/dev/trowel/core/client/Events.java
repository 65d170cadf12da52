package dev.trowel.core.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.CacheBuilder;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.options.Copyable;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Emits one controller's Events. A repeated message raises the count of the existing Event. An
 * Event that cannot be stored is logged, and fails nothing. Thread-safe.
 */
public final class Events extends Copyable<Events> {
  /** The longest message that the server accepts, in bytes. A longer one is cut. */
  public static final int MAX_NOTE_BYTES = 1024;

  private static final Logger LOG = LoggerFactory.getLogger(Events.class);
  private static final ResourceKind<AnyObject> KIND =
      ResourceKind.untyped(io.fabric8.kubernetes.api.model.events.v1.Event.class);

  private final ApiClient client;
  private final String controller;
  private final Clock clock;
  private final Map<String, AnyObject> emitted =
      CacheBuilder.newBuilder().maximumSize(100).<String, AnyObject>build().asMap();
  private String action = "Reconcile";

  private Events(ApiClient client, String controller, Clock clock) {
    this.client = client;
    this.controller = controller;
    this.clock = clock;
  }

  /**
   * An emitter for a controller, whose Events have the action {@code Reconcile}. Keep the instance,
   * so that it can count repeated messages.
   */
  public static Events of(ApiClient client, String controller, Clock clock) {
    return new Events(client, controller, clock);
  }

  /** A view whose Events have another action, such as {@code Delete}. */
  public Events during(String otherAction) {
    return copyWith(copy -> copy.action = otherAction);
  }

  /** Says that something went as it should. The reason is one word, such as {@code Created}. */
  public void normal(HasMetadata about, String reason, String message) {
    emit(client.content(about), "Normal", reason, message);
  }

  /** Says that something went wrong. The reason is one word, such as {@code QuotaExceeded}. */
  public void warning(HasMetadata about, String reason, String message) {
    emit(client.content(about), "Warning", reason, message);
  }

  private void emit(ApiObject about, String type, String reason, String message) {
    String note = fitted(message);
    String key = String.join(" ", about.uid(), type, reason, action, note);
    ObjectNode event =
        Json.object()
            .put("type", type)
            .put("reason", reason)
            .put("note", note)
            .put("action", action)
            .put("reportingController", controller)
            .put("reportingInstance", controller)
            .put("eventTime", Json.microTime(clock.instant()));
    event.putObject("metadata").put("generateName", about.name() + "-");
    event
        .putObject("regarding")
        .put("apiVersion", about.getApiVersion())
        .put("kind", about.getKind())
        .put("namespace", about.namespace())
        .put("name", about.name())
        .put("uid", about.uid());
    try {
      String namespace = StringUtils.defaultIfEmpty(about.namespace(), "default");
      Optional<AnyObject> repeat = Optional.ofNullable(emitted.get(key)).flatMap(this::countRepeat);
      emitted.put(key, repeat.orElseGet(() -> client.create(KIND, namespace, event)));
    } catch (RuntimeException e) {
      LOG.warn(
          "The event {} about {} could not be stored: {}", reason, about, Failure.messageOf(e));
    }
  }

  /** Empty if the Event has expired, or may not be patched. */
  private Optional<AnyObject> countRepeat(AnyObject event) {
    ObjectNode patch = Json.object();
    patch
        .putObject("series")
        .put("count", event.field(Integer.class, "series", "count").orElse(1) + 1)
        .put("lastObservedTime", Json.microTime(clock.instant()));
    try {
      return Optional.of(client.writer(event).patchOnce(Writer.Part.MAIN, patch));
    } catch (KubernetesClientException e) {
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
