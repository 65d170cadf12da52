package dev.trowel.healthcheck;

import dev.trowel.core.Surroundings;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.core.model.ExtensionResource;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * Checks the health of one thing that an extension has deployed, such as a Deployment. All checks
 * of an extension object run concurrently, and are interrupted after one sync period.
 */
@FunctionalInterface
public interface HealthCheck<R extends ExtensionResource<?, ?>> {
  /**
   * Runs the check. An exception means that the check could not be made, and makes the condition
   * {@code Unknown}.
   */
  Health check(R resource, Surroundings surroundings) throws Exception;

  /** Returns a check that runs only where the predicate holds, and counts as healthy elsewhere. */
  default HealthCheck<R> onlyIf(BiPredicate<? super R, Surroundings> applies) {
    return (resource, surroundings) ->
        applies.test(resource, surroundings) ? check(resource, surroundings) : Health.healthy();
  }

  /** Returns a check whose findings also get the codes that match their detail. */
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
