package dev.trowel.core.internal.lifecycle;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Writer;
import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.ResultField;
import java.time.Duration;
import java.util.Optional;

/** A running pass, as a kind's {@link Hooks} see it. */
public interface Operation<R extends ExtensionResource<?, ?>> {
  /** The newest known version. */
  R resource();

  /** Which of the actuator's methods is called. */
  Verb verb();

  /** The seed. */
  ApiClient api();

  /** Writes to the object at once. */
  Writer<R> writer();

  /** What the actuator has set. */
  <T> Optional<T> result(ResultField<T> field);

  /** Runs work whose failure ends the pass, with an error in the status. */
  void attempt(String errorPrefix, Runnable work);

  /** Sets a status field in the patch with the outcome. */
  void report(String field, Object value);

  /** Sets a condition in the patch with the outcome. */
  void report(Condition condition);

  /** Has the same operation run again after its success. */
  void repeatAfter(Duration delay);
}
