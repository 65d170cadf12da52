package dev.trowel.core.internal.shared.manifest;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ImplicitTuple;
import org.snakeyaml.engine.v2.events.MappingEndEvent;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceEndEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.ParserException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.Parser;

/**
 * One JSON object as a YAML parser's events. The YAML parser itself refuses control characters that
 * JSON allows, and objects that follow one another.
 */
final class JsonEvents implements Parser {
  private static final JsonFactory FACTORY = new JsonFactory();
  private static final ImplicitTuple UNTAGGED = new ImplicitTuple(true, true);
  private static final int[] NO_TEXT = {};

  /** More than an object in etcd can have. What is JSON for this long is taken to stay so. */
  private static final int LOOKAHEAD = 1 << 21;

  private final Text text;
  private final JsonParser json;
  private final Deque<Event> ahead = new ArrayDeque<>();
  private boolean started;

  JsonEvents(Text text) throws IOException {
    this.text = text;
    json = FACTORY.createParser(text);
  }

  /** Whether a JSON object comes next. A brace does not tell, since YAML may start with one too. */
  static boolean comeNextIn(Text text) throws IOException {
    Preview preview = new Preview(text);
    try (JsonParser trial = FACTORY.createParser(preview)) {
      if (trial.nextToken() != JsonToken.START_OBJECT) {
        return false;
      }
      trial.skipChildren();
      return true;
    } catch (JsonProcessingException e) {
      return preview.cutOff;
    }
  }

  /** Leaves what follows the object to the next parser, and returns the line breaks passed. */
  int finish() throws IOException {
    int lineBreaks = json.currentLocation().getLineNr() - 1;
    text.documentEnded(json.releaseBuffered(Writer.nullWriter()));
    json.close();
    return lineBreaks;
  }

  @Override
  public boolean hasNext() {
    try {
      boolean ended = started && json.getParsingContext().inRoot();
      if (ahead.isEmpty() && !ended && json.nextToken() != null) {
        if (!started) {
          ahead.add(new DocumentStartEvent(false, Optional.empty(), Map.of()));
          started = true;
        }
        ahead.add(event(mark(json.currentTokenLocation())));
      }
      return !ahead.isEmpty();
    } catch (JsonProcessingException e) {
      // Up to the first quote: the rest shows the input.
      throw new ParserException(
          Splitter.on(CharMatcher.anyOf("'(:"))
              .trimResults()
              .splitToList(e.getOriginalMessage())
              .get(0),
          mark(json.currentLocation()));
    } catch (IOException e) {
      throw new YamlEngineException(e);
    }
  }

  @Override
  public Event peekEvent() {
    checkState(hasNext(), "the input has ended");
    return ahead.element();
  }

  @Override
  public Event next() {
    peekEvent();
    return ahead.remove();
  }

  @Override
  public boolean checkEvent(Event.ID id) {
    return peekEvent().getEventId() == id;
  }

  private Event event(Optional<Mark> at) throws IOException {
    JsonToken token = json.currentToken();
    return switch (token) {
      case START_OBJECT ->
          new MappingStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.FLOW, at, at);
      case END_OBJECT -> new MappingEndEvent(at, at);
      case START_ARRAY ->
          new SequenceStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.FLOW, at, at);
      case END_ARRAY -> new SequenceEndEvent(at, at);
      default -> {
        boolean isText = token == JsonToken.FIELD_NAME || token == JsonToken.VALUE_STRING;
        ScalarStyle style = isText ? ScalarStyle.DOUBLE_QUOTED : ScalarStyle.PLAIN;
        yield new ScalarEvent(
            Optional.empty(), Optional.empty(), UNTAGGED, json.getText(), style, at, at);
      }
    };
  }

  private static Optional<Mark> mark(JsonLocation location) {
    return Optional.of(
        new Mark(
            "",
            0,
            Math.max(0, location.getLineNr() - 1),
            Math.max(0, location.getColumnNr() - 1),
            NO_TEXT,
            0));
  }

  /** The start of a text, which reading does not use up. */
  private static final class Preview extends Reader {
    private final Text text;
    private int distance;
    private boolean cutOff;

    Preview(Text text) {
      this.text = text;
    }

    @Override
    public int read(char[] target, int offset, int length) throws IOException {
      cutOff = distance >= LOOKAHEAD;
      int count = cutOff ? -1 : text.peek(distance, target, offset, length);
      distance += Math.max(count, 0);
      return count;
    }

    @Override
    public void close() {}
  }
}
