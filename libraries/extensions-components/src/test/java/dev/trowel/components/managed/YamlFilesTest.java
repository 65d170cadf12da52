package dev.trowel.components.managed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;

class YamlFilesTest {
  private final List<JsonNode> objects =
      YamlFiles.read("managed/rendered.yaml").stream()
          .<JsonNode>map(document -> document.object().json())
          .toList();

  @Test
  void anEntryWithoutAValueStays() {
    assertThat(objects.get(0).at("/spec/podSelector/matchLabels"))
        .hasToString("{\"example.com/exposed\":\"\"}");
    assertThat(objects.get(1).at("/data")).hasToString("{\"tls.crt\":\"\",\"tls.key\":\"\"}");
    assertThat(objects.get(2).at("/spec/switches")).hasToString("{\"fast\":null}");
  }

  @Test
  void theLastValueOfARepeatedKeyCounts() {
    assertThat(objects.get(2).at("/metadata"))
        .hasToString("{\"annotations\":{\"default\":\"true\"},\"name\":\"nightly\"}");
    assertThat(objects.get(2).at("/driver").asText()).isEqualTo("second");
  }
}
