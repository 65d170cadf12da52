package dev.trowel.core.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JsonPropertiesTest {
  private static final List<String> KEYS = List.of("a", "b", "ü\"\\", "🚫");

  private final Random random = new Random(7);

  @Test
  void partsCutFromBytesEqualThoseOfTheTree() {
    for (int i = 0; i < 500; i++) {
      JsonNode tree = object(4);
      assertSameParts(RawJson.of(i % 2 == 0 ? tree.toString() : tree.toPrettyString()), tree);
    }
  }

  record Single(int a) {}

  @Test
  void ofMembersWithOneNameTheLastCountsEverywhere() {
    RawJson twice = RawJson.of("{\"a\": 1, \"b\": 0, \"\\u0061\": 2}");
    RawJson unset = RawJson.of("{\"a\": 1, \"a\": null}");

    assertThat(twice.at("a")).contains(RawJson.of("2"));
    assertThat(twice.members()).containsEntry("a", RawJson.of("2"));
    assertThat(twice.as(JsonNode.class).path("a").asInt()).isEqualTo(2);
    assertThat(twice.as(Single.class)).isEqualTo(new Single(2));
    assertThat(unset.at("a")).isEmpty();
    assertThat(unset.members()).isEmpty();
  }

  @Test
  void aStreamThatArrivesInPiecesIsCutIntoTheSameValues() throws IOException {
    List<JsonNode> values = Stream.generate(() -> value(4)).limit(2000).toList();
    byte[] text =
        values.stream()
            .map(JsonNode::toPrettyString)
            .collect(joining(",", "[", "]"))
            .getBytes(UTF_8);
    JsonStream stream =
        new JsonStream(
            new ByteArrayInputStream(text) {
              @Override
              public synchronized int read(byte[] target, int offset, int length) {
                return super.read(target, offset, Math.min(length, 1 + random.nextInt(9)));
              }
            });

    assertThat(stream.skip('[')).isTrue();
    for (JsonNode value : values) {
      assertThat(stream.next().as(JsonNode.class)).isEqualTo(value);
    }
    assertThat(List.of(stream.skip(']'), stream.hasNext())).containsExactly(true, false);
  }

  @Test
  void anObjectThatBreaksOffAnywhereIsRefused() {
    for (int i = 0; i < 50; i++) {
      byte[] text = object(3).toString().getBytes(UTF_8);
      for (int length = 0; length < text.length; length++) {
        byte[] start = Arrays.copyOf(text, length);
        assertThatThrownBy(RawJson.of(start)::members).isInstanceOf(ExtensionException.class);
        assertThatThrownBy(new JsonStream(new ByteArrayInputStream(start))::next)
            .isInstanceOf(EOFException.class);
      }
    }
  }

  @Test
  void thePatchBetweenTwoObjectsTurnsOneIntoTheOther() {
    for (int i = 0; i < 2000; i++) {
      JsonNode before = object(3);
      JsonNode after = object(3);

      assertThat((JsonNode) MergePatch.apply(before, MergePatch.between(before, after)))
          .isEqualTo(after);
      assertThat(MergePatch.between(before, before.deepCopy())).isEmpty();
    }
  }

  private static void assertSameParts(RawJson raw, JsonNode tree) {
    assertThat(raw.detached().as(JsonNode.class)).isEqualTo(tree);
    assertThat(raw.detached()).isEqualTo(raw).hasSameHashCodeAs(raw);
    if (tree.isObject()) {
      assertThat(raw.members())
          .hasSize(tree.size())
          .allSatisfy((name, part) -> assertSameParts(part, tree.get(name)));
    } else if (tree.isArray()) {
      assertThat(raw.elements()).hasSize(tree.size());
      IntStream.range(0, tree.size())
          .forEach(i -> assertSameParts(raw.elements().get(i), tree.get(i)));
    }
  }

  private JsonNode object(int depth) {
    ObjectNode object = Json.object();
    KEYS.stream()
        .filter(key -> random.nextBoolean())
        .forEach(key -> object.set(key, value(depth - 1)));
    return object;
  }

  private JsonNode value(int depth) {
    return switch (random.nextInt(depth > 0 ? 8 : 5)) {
      case 0 -> Json.tree(random.nextInt(3));
      case 1 -> Json.tree(9007199254740993L);
      case 2 -> Json.tree(-0.25);
      case 3 -> Json.tree(random.nextBoolean());
      case 4 -> Json.tree(KEYS.get(random.nextInt(KEYS.size())) + "},");
      case 5 ->
          Json.tree(Stream.generate(() -> value(depth - 1)).limit(random.nextInt(3)).toList());
      default -> object(depth);
    };
  }
}
