package dev.trowel.core.internal.shared.json;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.ContextualSerializer;
import com.fasterxml.jackson.datatype.jsr310.ser.DurationSerializer;
import dev.trowel.core.internal.shared.time.Durations;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Writes a {@link Duration} in Go's notation, such as {@code 24h0m0s}, and reads ISO 8601 as well.
 * One that is too long for Go is written in ISO 8601.
 */
final class GoDurations {

  private static final Duration LONGEST_IN_GO = Duration.ofNanos(Long.MAX_VALUE);

  private GoDurations() {}

  static SimpleModule module() {
    return new SimpleModule("GoDurations")
        .addSerializer(Duration.class, new Writing())
        .setDeserializerModifier(
            new BeanDeserializerModifier() {
              @Override
              public JsonDeserializer<?> modifyDeserializer(
                  DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> usual) {
                return bean.getBeanClass() == Duration.class ? new Reading(usual) : usual;
              }
            });
  }

  private static final class Reading extends DelegatingDeserializer {
    Reading(JsonDeserializer<?> usual) {
      super(usual);
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> usual) {
      return new Reading(usual);
    }

    @Override
    public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
      if (!json.hasToken(JsonToken.VALUE_STRING) || json.getText().matches("(?i)\\s*[-+]?P.*")) {
        return super.deserialize(json, context);
      }
      try {
        return Durations.parse(json.getText());
      } catch (IllegalArgumentException e) {
        return context.reportInputMismatch(Duration.class, "is no duration");
      }
    }
  }

  private static final class Writing extends JsonSerializer<Duration>
      implements ContextualSerializer {
    @Override
    public JsonSerializer<?> createContextual(
        SerializerProvider provider, @Nullable BeanProperty property) throws JsonMappingException {
      return property != null && property.getAnnotation(JsonFormat.class) != null
          ? DurationSerializer.INSTANCE.createContextual(provider, property)
          : this;
    }

    @Override
    public void serialize(Duration value, JsonGenerator json, SerializerProvider provider)
        throws IOException {
      boolean inGo =
          value.compareTo(LONGEST_IN_GO) <= 0 && value.compareTo(LONGEST_IN_GO.negated()) >= 0;
      json.writeString(inGo ? Durations.format(value) : value.toString());
    }
  }
}
