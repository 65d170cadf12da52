package dev.trowel.core.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Strings;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.Source;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.http.Answer;
import dev.trowel.core.internal.http.Transport;
import dev.trowel.core.internal.json.JsonStream;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.resource.ApiObject;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Lists and watches one source, an object at a time. One thread reads, and any may close it. */
final class ListWatch implements AutoCloseable {
  /** The version that a watch asked for is gone, or what the server sent cannot be read. */
  static final class MustList extends IOException {
    MustList(String message) {
      super(message);
    }
  }

  /** Hears of one event of a watch. */
  interface Receiver {
    /** The object is null if the event only tells the version. */
    void receive(@Nullable ApiObject object, boolean deleted, String version);
  }

  private static final Duration LIST_PATIENCE = Duration.ofMinutes(1);

  private static final Duration PUNCTUAL = Duration.ofSeconds(1);

  private final Transport transport;
  private final Source<?> source;
  private volatile @Nullable Answer current;
  private volatile boolean closed;

  ListWatch(Transport transport, Source<?> source) {
    this.transport = transport;
    this.source = source;
  }

  /**
   * Hands over each object as it arrives, and returns the version to watch from.
   *
   * @param mayLag whether the server may answer from its own cache, in one piece. That is several
   *     times quicker for it than decoding what etcd holds.
   */
  String list(boolean mayLag, Consumer<ApiObject> receiver) throws IOException {
    ListMetadata page = new ListMetadata("", "");
    do {
      String path =
          mayLag
              ? source.path("resourceVersion=0")
              : source.pagePath(Strings.nullToEmpty(page.token()));
      // Unpacking is native code, and costs less than decrypting what it saves.
      try (Answer answer = open(path, LIST_PATIENCE, "gzip");
          InputStream body =
              answer.header("Content-Encoding").equals("gzip")
                  ? new GZIPInputStream(answer, 16_384)
                  : answer) {
        page = readPage(new JsonStream(body), receiver);
      }
    } while (!Strings.isNullOrEmpty(page.token()));
    return page.resourceVersion();
  }

  /**
   * Hands over the changes after a version, until the server ends the watch as it was asked to.
   * That end shows that a quiet watch was alive; bookmarks do not, since a server need send none.
   *
   * @param grace how much longer than the period the server may be silent
   * @return whether it ended on time. If not, the server was stopped or this process was paused.
   * @throws IOException if the watch ended in any other way, and brought nothing that shows life
   */
  boolean watch(String version, Duration period, Duration grace, Receiver receiver)
      throws IOException {
    long start = System.nanoTime();
    String path =
        source.path("watch=true&allowWatchBookmarks=true&timeoutSeconds=" + period.toSeconds())
            + from(version);
    try (Answer answer = open(path, period.plus(grace), "identity")) {
      JsonStream events = new JsonStream(answer);
      boolean heard = false;
      while (events.hasNext()) {
        deliver(events.next(), receiver);
        heard = true;
      }
      Duration took = Duration.ofNanos(System.nanoTime() - start);
      if (!heard && took.compareTo(period.dividedBy(2)) < 0) {
        throw new IOException("the server ended the watch early");
      }
      return took.minus(period).abs().compareTo(PUNCTUAL) < 0;
    } catch (KubernetesClientException e) {
      if (ApiFailure.EXPIRED.is(e)) {
        throw new MustList(ApiFailure.messageOf(e));
      }
      throw e;
    }
  }

  /**
   * Whether the server has come as far as a version. After etcd was restored from a backup it has
   * not, and a watch from that version would wait in silence.
   */
  boolean hasReached(String version) throws IOException {
    // No object matches, and the server answers from its cache.
    String path =
        source.labelled("none,!none").path("resourceVersionMatch=NotOlderThan") + from(version);
    try (Answer answer = open(path, LIST_PATIENCE, "identity")) {
      answer.readAllBytes();
      return true;
    } catch (KubernetesClientException e) {
      if (ApiFailure.UNAVAILABLE.is(e)) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public void close() {
    closed = true;
    Answer open = current;
    if (open != null) {
      open.close();
    }
  }

  private record ListMetadata(
      String resourceVersion, @JsonProperty("continue") @Nullable String token) {}

  private ListMetadata readPage(JsonStream page, Consumer<ApiObject> receiver) throws IOException {
    ListMetadata metadata = null;
    if (page.skip('{')) {
      while (!page.skip('}')) {
        String name = page.next().as(String.class);
        if (name.equals("items") && page.skip('[')) {
          while (!page.skip(']')) {
            receiver.accept(source.kind().decode(page.next()));
          }
        } else if (name.equals("metadata")) {
          metadata = page.next().as(ListMetadata.class);
        } else {
          page.next();
        }
      }
    }
    if (metadata == null || page.hasNext()) {
      throw new IOException("the answer is not a list");
    }
    return metadata;
  }

  private void deliver(RawJson frame, Receiver receiver) throws IOException {
    try {
      Map<String, RawJson> event = frame.members();
      RawJson object = event.getOrDefault("object", frame).named("");
      String type = event.getOrDefault("type", frame).as(String.class);
      switch (type) {
        case "ADDED", "MODIFIED", "DELETED", "BOOKMARK" -> {
          ApiObject decoded = source.kind().decode(object);
          receiver.receive(
              type.equals("BOOKMARK") ? null : decoded,
              type.equals("DELETED"),
              decoded.resourceVersion());
        }
        default -> {
          Status status = object.as(Status.class);
          String message = requireNonNullElse(status.getMessage(), type);
          if (Objects.equals(status.getCode(), 429)) {
            throw new KubernetesClientException(message, 429, status);
          }
          throw new MustList(message);
        }
      }
    } catch (ExtensionException e) {
      throw new MustList("an event cannot be read: " + e.getMessage());
    }
  }

  private static String from(String version) {
    return "&resourceVersion=" + URLEncoder.encode(version, UTF_8);
  }

  private Answer open(String path, Duration patience, String encoding) {
    return transport.open(
        path,
        patience,
        encoding,
        answer -> {
          current = answer;
          if (closed) {
            answer.close();
          }
        });
  }
}
