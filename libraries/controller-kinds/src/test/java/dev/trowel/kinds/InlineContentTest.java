package dev.trowel.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.core.json.Json;
import dev.trowel.kinds.OperatingSystemConfig.File;
import dev.trowel.kinds.OperatingSystemConfig.Inline;
import org.junit.jupiter.api.Test;

class InlineContentTest {
  @Test
  void bytesThatAreNotUtf8SurviveBeingSentAndEditedAsText() {
    byte[] bytes = {'a', (byte) 0xff, (byte) 0xc3, 'b', (byte) 0xc3, (byte) 0xa9};

    Inline sent = Json.convert(Inline.of(bytes, ""), Inline.class);

    assertThat(sent.bytes()).isEqualTo(bytes);
    assertThat(Inline.of(sent.text(), "")).isEqualTo(sent);
    assertThat(File.of("/a", 0644, sent.text()).content().inline()).isEqualTo(sent);
    assertThat(Inline.of("é", "")).isEqualTo(new Inline("", "é"));
  }
}
