/** The Seed controller. Start with {@link dev.trowel.seed.SeedController}. */
@NullMarked
package dev.trowel.seed;

import org.jspecify.annotations.NullMarked;
