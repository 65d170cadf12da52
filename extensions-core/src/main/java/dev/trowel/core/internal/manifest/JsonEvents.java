package dev.trowel.core.internal.manifest;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.InputStream;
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
 * JSON as a YAML parser's events. The YAML parser itself refuses tabs, and objects that follow one
 * another.
 */
final class JsonEvents implements Parser {
  private static final JsonFactory FACTORY =
      JsonFactory.builder().disable(StreamReadFeature.AUTO_CLOSE_SOURCE).build();
  private static final ImplicitTuple UNTAGGED = new ImplicitTuple(true, true);
  private static final int[] NO_TEXT = {};

  private final JsonParser json;
  private final Deque<Event> ahead = new ArrayDeque<>();

  JsonEvents(InputStream input) throws IOException {
    json = FACTORY.createParser(input);
  }

  @Override
  public boolean hasNext() {
    try {
      boolean atRoot = json.getParsingContext().inRoot();
      if (ahead.isEmpty() && json.nextToken() != null) {
        if (atRoot) {
          ahead.add(new DocumentStartEvent(false, Optional.empty(), Map.of()));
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
      default ->
          new ScalarEvent(
              Optional.empty(),
              Optional.empty(),
              UNTAGGED,
              json.getText(),
              token == JsonToken.FIELD_NAME || token == JsonToken.VALUE_STRING
                  ? ScalarStyle.DOUBLE_QUOTED
                  : ScalarStyle.PLAIN,
              at,
              at);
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
}
