package dev.trowel.testkit;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.Optional;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Carries out {@link WithSeed}. */
final class SeedExtension implements ExecutionCondition, ParameterResolver {
  private static final ExtensionContext.Namespace STORE =
      ExtensionContext.Namespace.create(SeedExtension.class);

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    Optional<String> problem = LocalApiServer.whyUnavailable();
    if (problem.isEmpty()) {
      return ConditionEvaluationResult.enabled("an API server is available");
    }
    checkState(
        !"true".equals(System.getenv("CI")),
        "CI=true needs a real API server, but %s",
        problem.get());
    String reason =
        "SKIPPED "
            + context.getDisplayName()
            + ": it needs a real API server, but "
            + problem.get();
    // Past System.err, which a build tool may send to a file that nobody reads.
    new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8).println(reason);
    return ConditionEvaluationResult.disabled(reason);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == TestSeed.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    // JUnit closes what is in a test's store when the test ends. JUnit 6 deprecates the method by
    // which JUnit 5 would do this in one step.
    ExtensionContext.Store store = context.getStore(STORE);
    if (store.get(context.getUniqueId()) == null) {
      store.put(context.getUniqueId(), new Stored(new TestSeed()));
    }
    return store.get(context.getUniqueId(), Stored.class).seed();
  }

  /** JUnit closes the one interface before 5.13, and the other from then on. */
  private record Stored(TestSeed seed)
      implements ExtensionContext.Store.CloseableResource, AutoCloseable {
    @Override
    public void close() {
      seed.close();
    }
  }
}
