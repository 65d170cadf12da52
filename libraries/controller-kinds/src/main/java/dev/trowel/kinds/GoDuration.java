package dev.trowel.kinds;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.util.StdConverter;
import dev.trowel.core.time.Durations;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;

/** Marks a duration whose JSON is in Go's notation, such as {@code 20m0s}. */
@Retention(RetentionPolicy.RUNTIME)
@JacksonAnnotationsInside
@JsonDeserialize(using = GoDuration.Parser.class)
@JsonSerialize(converter = GoDuration.Printer.class)
@interface GoDuration {
  final class Parser extends JsonDeserializer<Duration> {
    @Override
    public Duration deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      try {
        return Durations.parse(context.readValue(parser, String.class));
      } catch (IllegalArgumentException e) {
        throw context.instantiationException(Duration.class, e);
      }
    }
  }

  final class Printer extends StdConverter<Duration, String> {
    @Override
    public String convert(Duration duration) {
      return Durations.format(duration);
    }
  }
}
