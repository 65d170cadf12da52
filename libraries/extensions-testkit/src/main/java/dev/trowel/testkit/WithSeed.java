package dev.trowel.testkit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;

/**
 * Gives each test of a class a {@link TestSeed}, as a parameter of the test or of its {@code
 * BeforeEach} and {@code AfterEach} methods.
 *
 * <p>Where no API server can be had, the tests are skipped with the reason; with {@code CI=true}
 * they fail. They run one at a time, since a controller serves every namespace.
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Inherited
@ExtendWith(SeedExtension.class)
@ResourceLock("dev.trowel.testkit.seed")
public @interface WithSeed {}
