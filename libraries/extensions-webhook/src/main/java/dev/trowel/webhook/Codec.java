package dev.trowel.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.trowel.core.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Converts between the classes that handlers see and trees that hold each number exactly. */
final class Codec {
  static final int MAX_DEPTH = 200;

  private static final ObjectMapper EXACT =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
                  .build())
          .enable(
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private Codec() {}

  /** The message of its exception may quote the input. */
  static JsonNode parse(byte[] json) throws IOException {
    return EXACT.readTree(json);
  }

  static <T> T read(Class<T> type, JsonNode json) {
    return Json.read(Json.text(json), type);
  }

  static JsonNode tree(Object value) {
    try {
      return parse(Json.text(value).getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
