package dev.trowel.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FieldErrorTest {
  @Test
  void findingsReadAsInKubernetes() {
    assertThat(
            Stream.of(
                    FieldError.invalid("a", "x\"y\n", "why"),
                    FieldError.invalid("a", 5, ""),
                    FieldError.invalid("a", List.of(true), "why"),
                    FieldError.notFound("a", "x"),
                    FieldError.duplicate("a", false),
                    FieldError.tooMany("a", 3, 2),
                    FieldError.unsupported("a", "c", List.of("a", "b")),
                    FieldError.required("a", ""),
                    FieldError.forbidden("a", "why"),
                    FieldError.tooLong("a", "why"),
                    FieldError.internal("a", "why"))
                .map(FieldError::toString))
        .containsExactly(
            "a: Invalid value: \"x\\\"y\\n\": why",
            "a: Invalid value: 5",
            "a: Invalid value: [true]: why",
            "a: Not found: \"x\"",
            "a: Duplicate value: false",
            "a: Too many: 3: must have at most 2 items",
            "a: Unsupported value: \"c\": supported values: \"a\", \"b\"",
            "a: Required value",
            "a: Forbidden: why",
            "a: Too long: why",
            "a: Internal error: why");
  }
}
