package dev.trowel.core.internal.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.json.Json;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OptionalFieldsTest {
  record Settings(Optional<String> name, Optional<List<Integer>> ports, Optional<JsonNode> extra) {}

  @ParameterizedTest
  @ValueSource(strings = {"{}", "{\"name\":null,\"ports\":null,\"extra\":null}"})
  void anAbsentOrNullFieldIsEmptyAndIsNotWritten(String json) {
    Settings none = new Settings(Optional.empty(), Optional.empty(), Optional.empty());

    assertThat(Json.read(json, Settings.class)).isEqualTo(none);
    assertThat(Json.readStrictly(Json.read(json, JsonNode.class), Settings.class)).isEqualTo(none);
    assertThat(Json.text(none)).isEqualTo("{}");
  }

  @Test
  void emptyContentIsKept() {
    String json = "{\"name\":\"\",\"ports\":[],\"extra\":{}}";

    assertThat(Json.text(Json.read(json, Settings.class))).isEqualTo(json);
  }

  @Test
  void contentOfAnotherTypeIsRefusedByItsField() {
    assertThatThrownBy(() -> Json.read("{\"ports\":[\"a\"]}", Settings.class))
        .hasMessageStartingWith("ports[0]");
  }
}
