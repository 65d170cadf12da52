package dev.trowel.core.internal.shared.name;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;

class NamesTest {
  @Test
  void subdomainsAndLabelValuesFollowKubernetes() {
    assertThat(List.of("a", "shoot--a--b", "a.b-c", "a.".repeat(126) + "a"))
        .allMatch(Names::isSubdomain);
    assertThat(List.of("", "A", "-a", "a-", "a..b", "a.-b", "a".repeat(254)))
        .noneMatch(Names::isSubdomain);
    assertThat(List.of("A_b.c", "a".repeat(63))).allMatch(Names::isLabelValue);
    assertThat(List.of("", "a_", "a/b", "a".repeat(64))).noneMatch(Names::isLabelValue);
  }

  @Test
  void aRefusalSaysWhatTheNameIsFor() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Names.requireLabel("a.b", "a namespace"))
        .withMessageStartingWith("\"a.b\" cannot name a namespace");
  }
}
