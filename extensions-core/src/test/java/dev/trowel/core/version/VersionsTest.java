package dev.trowel.core.version;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.core.model.Manifests;
import java.io.IOException;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VersionsTest {
  @TestFactory
  Stream<DynamicTest> givesGardenersAnswers() throws IOException {
    return Manifests.answers(
        "versions.jsonl",
        row ->
            assertThat(
                    answer(
                        row.get("version").asText(),
                        row.get("operator").asText(),
                        row.get("other").asText()))
                .as("%s", row)
                .isEqualTo(row.get("expect").asText()));
  }

  @ParameterizedTest
  @CsvSource({
    "v1.33.2-gke.1,=,1.33.2,true",
    "1.33.2+k3s1,'',1.33.2~rc,true",
    "1.33.5,=,1.33,true",
    "1.33.5,<=,1.33,true",
    "1.33.5,>,1.33,false",
    "1.33,=,1.33.5,false",
    "1.34.0,>,1.33.x,true",
    "1.9.0,<,1.10,true",
    "22.04.1,=,22.4.*,true",
    "1.33.5,!=,1,false",
    "1.18.4,~,1.18,true",
    "1.19.0,~,1.18,false",
    "1.18.4,~>,1.18.5,false",
    "1.19.0,~,1,true",
    "7.1.0,~,0.0.0,true",
    "1.9.0,^,1.2.3,true",
    "0.3.0,^,0.2.3,false",
    "0.0.4,^,0.0.3,false",
    "0.0.4,^,0.0,true",
    "1.2.3,=>,1.2,true",
    "1.2.3,=<,1.1,false",
    "'',=,1,error",
    "latest,=,1,error",
    "V1.33.2,=,1,error",
    "1.33.2.1,=,1,error",
    "1.33.2rc1,=,1,error",
    "1.x,=,1,error",
    "1,=,1.2.3.x,error",
    "1,==,1,error",
    "1,<>,1,error"
  })
  void comparesWithRanges(String version, String operator, String other, String expected) {
    assertThat(answer(version, operator, other)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "1.31.2; >= 1.30, < 1.33; true",
        "1.33.0; >=1.30 <1.33; false",
        "1.34.1; < 1.30 || 1.34.x; true",
        "1.32.9; 1.30 - 1.32; true",
        "1.33.0; 1.30 - 1.32; false",
        "v1.33.0-gke.1; >= 1.33-0; true",
        "1.32.9; < 1.33-0; true",
        "0.0.1; *; true",
        "1.31.0; 1.30 - 1.32, != 1.31; false",
        "1.2.3; ~1.2 ^1; true"
      })
  void checksConstraints(String version, String constraint, boolean expected) {
    assertThat(Versions.satisfies(version, constraint)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", " ", ",", ">=", "1.30 ||", "* || nonsense", "< 1.0, nonsense", "== 1.30"})
  void aBadConstraintIsAnErrorWhateverTheVersion(String constraint) {
    assertThatThrownBy(() -> Versions.satisfies("1.30.0", constraint))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void normalizingDropsThePrefixAndTheSuffix() {
    assertThat(Versions.normalize("v1.33.2+k3s1")).isEqualTo("1.33.2");
  }

  @Test
  void aVersionIsBelowInOrAboveAnyRange() {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      String version = random.ints(3, 0, 3).mapToObj(Integer::toString).collect(joining("."));
      String range =
          random
              .ints(1 + random.nextInt(3), 0, 3)
              .mapToObj(Integer::toString)
              .collect(joining("."));
      assertThat(
              Stream.of("<", "=", ">")
                  .filter(operator -> Versions.compare(version, operator, range)))
          .as("%s and %s", version, range)
          .hasSize(1);
      assertThat(Versions.compare(version, "=", range))
          .isEqualTo((version + ".").startsWith(range + "."));
    }
  }

  private static String answer(String version, String operator, String other) {
    try {
      return Boolean.toString(Versions.compare(version, operator, other));
    } catch (IllegalArgumentException e) {
      return "error";
    }
  }
}
