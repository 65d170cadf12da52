package dev.trowel.core.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.json.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The stored elements have a field {@code u} that the class lacks, and no name. */
class TypedEditsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'k':1},{'k':2},{'k':3} | {'k':1,'u':1},{'k':2,'u':2},{'k':3}",
        "{'k':2} | {'k':2,'u':2}",
        "{'k':2},{'k':1} | {'k':2,'u':2},{'k':1,'u':1}",
        "{'k':1},{'k':5} | {'k':1,'u':1},{'k':5,'u':2}",
        "{'k':1},{'name':'new'} | {'k':1,'u':1},{'name':'new'}"
      })
  void anElementWithoutANameKeepsItsUnknownFields(String after, String sent) {
    assertThat(
            TypedEdits.patch(
                list("{'k':1,'u':1},{'k':2,'u':2}"), list("{'k':1},{'k':2}"), list(after)))
        .isEqualTo(list(sent));
  }

  @Test
  void anEditIsRefusedIfNothingTellsWhichElementTheUnknownFieldsBelongTo() {
    JsonNode before = list("{'k':1},{'k':2}");
    JsonNode after = list("{'k':5}");

    assertThatThrownBy(() -> TypedEdits.patch(list("{'k':1,'u':1},{'k':2}"), before, after))
        .hasMessageContainingAll("rules", "editJson");
    assertThat(TypedEdits.patch(before, before, after)).isEqualTo(after);
  }

  private static JsonNode list(String elements) {
    return Json.read(("{'rules':[" + elements + "]}").replace('\'', '"'), JsonNode.class);
  }
}
