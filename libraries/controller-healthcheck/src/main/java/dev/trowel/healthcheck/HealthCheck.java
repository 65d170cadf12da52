package dev.trowel.healthcheck;

import dev.trowel.core.Surroundings;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.core.model.ExtensionResource;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * Looks at one thing that an extension object stands for. All checks of an object run at once, and
 * are interrupted after one sync period.
 *
 * @param <R> the extension kind
 */
@FunctionalInterface
public interface HealthCheck<R extends ExtensionResource<?, ?>> {
  /**
   * An exception says that the check could not be made, and makes the condition {@code Unknown}.
   */
  Health check(R resource, Surroundings surroundings) throws Exception;

  /** A check that runs only where a test passes, and counts as healthy elsewhere. */
  default HealthCheck<R> onlyIf(BiPredicate<? super R, Surroundings> applies) {
    return (resource, surroundings) ->
        applies.test(resource, surroundings) ? check(resource, surroundings) : Health.healthy();
  }

  /** A check whose findings also get the codes that match their detail. */
  default HealthCheck<R> withCodes(KnownCodes known) {
    return (resource, surroundings) -> {
      Health found = check(resource, surroundings);
      return new Health(
          found.state,
          found.detail,
          Stream.concat(found.codes.stream(), known.matching(found.detail).stream()).toList(),
          found.threshold);
    };
  }
}
