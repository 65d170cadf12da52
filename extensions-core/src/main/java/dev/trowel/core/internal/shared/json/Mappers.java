package dev.trowel.core.internal.shared.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.google.common.base.Suppliers;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All of the libraries' mappers. They are ours alone, so a host's settings do not matter. */
public final class Mappers {
  /** The deepest nesting that is decoded. Deeper JSON can still be held and cut into parts. */
  public static final int MAX_DEPTH = 200;

  /** For what others write and may extend: unknown fields are ignored. */
  public static final ObjectMapper LENIENT = mapper(false, false);

  /** For what a user configures: an unknown or missing field is a mistake. */
  public static final ObjectMapper STRICT = mapper(true, true);

  /** Finds an unknown field where one is missing too, which Jackson would notice first. */
  public static final Supplier<ObjectMapper> KNOWN_FIELDS_ONLY =
      Suppliers.memoize(() -> mapper(true, false));

  /** For YAML. Unlike {@link #fabric8}, it does not first load the classes of all kinds. */
  public static final KubernetesSerialization YAML =
      new KubernetesSerialization(new ObjectMapper(), false);

  private static final ObjectMapper EXACT =
      limited()
          .enable(
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private static final Supplier<KubernetesSerialization> FABRIC8 =
      Suppliers.memoize(
          () ->
              new KubernetesSerialization(
                  new ObjectMapper()
                      .setDefaultSetterInfo(JsonSetter.Value.forValueNulls(Nulls.SKIP)),
                  true));

  private Mappers() {}

  /** For fabric8's models. A field without a value keeps its default, such as an empty list. */
  public static KubernetesSerialization fabric8() {
    return FABRIC8.get();
  }

  /** A tree that holds each number exactly. The message of its exception may quote the input. */
  public static JsonNode parseExactly(byte[] json) throws IOException {
    return EXACT.readTree(json);
  }

  /** A value as a tree whose numbers compare equal to those of {@link #parseExactly}. */
  public static JsonNode exactTree(Object value) {
    try {
      return parseExactly(text(value).getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A value as compact JSON. */
  public static String text(@Nullable Object value) {
    try {
      return LENIENT.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("cannot be written as JSON: " + e.getOriginalMessage(), e);
    }
  }

  private static JsonMapper.Builder limited() {
    StreamReadConstraints limits =
        StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build();
    return JsonMapper.builder(JsonFactory.builder().streamReadConstraints(limits).build());
  }

  private static ObjectMapper mapper(boolean refusesUnknown, boolean refusesMissing) {
    return limited()
        .addModule(new JavaTimeModule())
        .addModule(GoDurations.module())
        .addModule(new Jdk8Module())
        .annotationIntrospector(new AbsentComponents(refusesMissing))
        .configure(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES, refusesUnknown)
        .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
        .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
        .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
        .disable(
            SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
            SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
        .defaultPropertyInclusion(
            JsonInclude.Value.construct(
                JsonInclude.Include.NON_ABSENT, JsonInclude.Include.NON_NULL))
        .withCoercionConfig(
            LogicalType.Textual,
            text ->
                text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                    .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                    .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
        .build();
  }
}
