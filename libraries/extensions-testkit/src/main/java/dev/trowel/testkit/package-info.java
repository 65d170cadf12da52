/**
 * A real API server, a stand-in gardenlet, and a contract test for providers. Start with {@link
 * dev.trowel.testkit.WithSeed}.
 */
@NullMarked
package dev.trowel.testkit;

import org.jspecify.annotations.NullMarked;
