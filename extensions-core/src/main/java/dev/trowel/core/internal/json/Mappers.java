package dev.trowel.core.internal.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.google.common.base.Suppliers;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The JSON mappers. They are ours alone, so the settings of a host's client do not matter. */
public final class Mappers {
  /** The deepest nesting that is decoded. Deeper JSON can still be held and cut into parts. */
  public static final int MAX_DEPTH = 200;

  /** For what others write and may extend: unknown fields are ignored. */
  static final ObjectMapper LENIENT = mapper(false, false);

  /** For what a user configures: an unknown or missing field is a mistake. */
  static final ObjectMapper STRICT = mapper(true, true);

  /** Finds an unknown field where one is missing too, which Jackson would notice first. */
  static final Supplier<ObjectMapper> KNOWN_FIELDS_ONLY =
      Suppliers.memoize(() -> mapper(true, false));

  private Mappers() {}

  /** A value as compact JSON. */
  public static String text(@Nullable Object value) {

    try {
      return LENIENT.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("cannot be written as JSON: " + e.getOriginalMessage(), e);
    }
  }

  private static ObjectMapper mapper(boolean refusesUnknown, boolean refusesMissing) {
    StreamReadConstraints limits =
        StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build();
    return JsonMapper.builder(JsonFactory.builder().streamReadConstraints(limits).build())
        .addModule(new JavaTimeModule())
        .addModule(GoDurations.module())
        .addModule(Optionals.module())
        .withConfigOverride(
            Optional.class,
            optional ->
                optional.setIncludeAsProperty(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_EMPTY, null)))
        .annotationIntrospector(new AbsentComponents(refusesMissing))
        .configure(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES, refusesUnknown)
        .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
        .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
        .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
        .disable(
            SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
            SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
        .defaultPropertyInclusion(
            JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.NON_NULL))
        .withCoercionConfig(
            LogicalType.Textual,
            text ->
                text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                    .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                    .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
        .build();
  }
}
