/** Tasks that depend on one another, run in parallel where they do not. */
@NullMarked
package dev.trowel.seed.flow;

import org.jspecify.annotations.NullMarked;
