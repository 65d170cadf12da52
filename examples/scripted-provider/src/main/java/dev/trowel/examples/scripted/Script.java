package dev.trowel.examples.scripted;

import static java.util.Objects.requireNonNullElse;

import dev.trowel.core.FieldError;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.ExtensionResource;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code providerConfig}: what each operation does, and what the validator finds. */
record Script(
    @Nullable Step reconcile,
    @Nullable Step delete,
    @Nullable Step forceDelete,
    @Nullable Step migrate,
    @Nullable Step restore,
    List<Finding> validate) {

  /** Keys that it does not know are ignored. */
  static Script of(ExtensionResource<?, ?> resource) {
    return resource
        .field(Script.class, "spec", "providerConfig")
        .orElseGet(() -> new Script(null, null, null, null, null, List.of()));
  }

  List<FieldError> findings() {
    return validate.stream()
        .map(
            finding -> {
              String field = requireNonNullElse(finding.field(), "");
              String detail = requireNonNullElse(finding.detail(), "");
              return "Internal".equals(finding.type())
                  ? FieldError.internal(field, detail)
                  : FieldError.invalid(field, "", detail);
            })
        .toList();
  }

  record Finding(@Nullable String type, @Nullable String field, @Nullable String detail) {}

  record Step(
      long sleepMillis,
      @Nullable String error,
      List<ErrorCode> codes,
      @Nullable Double requeueAfterSeconds,
      @Nullable Integer failTimes) {
    /** What the nth call throws, counting from one. */
    Optional<ExtensionException> failure(int call) {
      if (failTimes != null && call > failTimes) {
        return Optional.empty();
      }
      Optional<Duration> delay =
          Optional.ofNullable(requeueAfterSeconds)
              .map(seconds -> Duration.ofMillis(Math.round(seconds * 1000)));
      if (error == null) {
        return delay.map(ExtensionException::requeueAfter);
      }
      ExtensionException failure = new ExtensionException(error, codes.toArray(ErrorCode[]::new));
      delay.ifPresent(failure::retryAfter);
      return Optional.of(failure);
    }
  }
}
