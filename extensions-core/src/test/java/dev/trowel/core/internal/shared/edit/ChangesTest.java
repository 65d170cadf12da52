package dev.trowel.core.internal.shared.edit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.json.Json;
import java.util.List;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The stored elements have a field {@code u} that the class lacks, and no name. */
class ChangesTest {
  record Rule(Integer k, String name) implements Comparable<Rule> {
    @Override
    public int compareTo(Rule other) {
      return k.compareTo(other.k);
    }
  }

  record Listed(List<Rule> rules) {}

  record Sorted(TreeSet<Rule> rules) {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'k':1},{'k':2},{'k':3} | {'k':1,'u':1},{'k':2,'u':2},{'k':3}",
        "{'k':2} | {'k':2,'u':2}",
        "{'k':2},{'k':1} | {'k':2,'u':2},{'k':1,'u':1}",
        "{'k':1},{'k':5} | {'k':1,'u':1},{'k':5,'u':2}",
        "{'k':1},{'name':'new'} | {'k':1,'u':1},{'name':'new'}",
        "{'name':'new'},{'k':1},{'k':5} | {'name':'new'},{'k':1,'u':1},{'k':5,'u':2}"
      })
  void aCopyOfAnElementWithoutANameKeepsItsUnknownFields(String after, String sent) {
    Changes changes = replaced("{'k':1,'u':1},{'k':2,'u':2}", after);

    assertThat(changes.result()).isEqualTo(list(sent));
    assertThat(changes.unclearList()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {"{'k':5}", "{'k':2},{'k':5}"})
  void aListIsUnclearIfNothingTellsWhoseTheUnknownFieldsAre(String after) {
    Changes unclear = replaced("{'k':1,'u':1},{'k':2}", after);
    Changes allKnown = replaced("{'k':1},{'k':2}", after);

    assertThat(unclear.result()).isEqualTo(list(after));
    assertThat(unclear.unclearList()).contains("rules");
    assertThat(allKnown.result()).isEqualTo(list(after));
    assertThat(allKnown.unclearList()).isEmpty();
  }

  @Test
  void aClassThatReordersAListHasNotChangedIt() {
    JsonNode stored = list("{'k':2,'u':2},{'k':1,'u':1}");

    assertThat(Changes.watch(stored, Json.convert(stored, Sorted.class)).result())
        .isEqualTo(stored);
  }

  private static Changes replaced(String stored, String after) {
    Listed object = Json.convert(list(stored), Listed.class);
    Changes changes = Changes.watch(list(stored), object);
    object.rules().clear();
    object.rules().addAll(Json.convert(list(after), Listed.class).rules());
    return changes;
  }

  private static JsonNode list(String elements) {
    return Json.read(("{'rules':[" + elements + "]}").replace('\'', '"'), JsonNode.class);
  }
}
