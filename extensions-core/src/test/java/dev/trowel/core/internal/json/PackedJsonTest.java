package dev.trowel.core.internal.json;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class PackedJsonTest {
  @Test
  void aPartOfAnySizeComesBackWithItsPath() {
    Random random = new Random(1);
    for (int entries : new int[] {0, 1, 280, 300, 5000, 40_000}) {
      RawJson part =
          RawJson.of("{\"before\": 1, \"list\": " + list(random, entries) + "}")
              .at("list")
              .orElseThrow();

      RawJson unpacked = new PackedJson(part).unpack();

      assertThat(unpacked).isEqualTo(part);
      assertThat(unpacked.path()).isEqualTo("list");
    }
    RawJson uniform = RawJson.of('"' + "x".repeat(300_000) + '"');
    assertThat(new PackedJson(uniform).unpack()).isEqualTo(uniform);
  }

  @Test
  void aValueThatDiffersInAFewPlacesCostsLittleMore() {
    String text = list(new Random(2), 40_000);
    PackedJson parent = new PackedJson(RawJson.of(text));
    RawJson changed =
        RawJson.of("[\"first\"," + text.substring(1, 500_000) + "more" + text.substring(500_000));

    PackedJson child = new PackedJson(changed);

    assertThat(child.unpack()).isEqualTo(changed);
    assertThat(
            child.pieces().stream()
                .filter(piece -> !parent.pieces().contains(piece))
                .mapToInt(piece -> piece.deflated.length)
                .sum())
        .isBetween(1, text.length() / 25);
  }

  @Test
  void anEqualChecksumIsNotTakenForEqualText() {
    // These two words have the same CRC-32, and so do texts that differ only in them.
    RawJson one = RawJson.of("\"etislvlf\"");
    RawJson other = RawJson.of("\"gnyijstj\"");
    assertThat(one.hashCode()).isEqualTo(other.hashCode());
    PackedJson first = new PackedJson(one);

    assertThat(new PackedJson(other).unpack()).isEqualTo(other);
    assertThat(first.unpack()).isEqualTo(one);
  }

  private static String list(Random random, int entries) {
    return random
        .longs(entries)
        .mapToObj(id -> "\"image-" + Long.toHexString(id) + "\"")
        .collect(joining(",", "[", "]"));
  }
}
