/** Steps with dependencies, which run side by side. */
@NullMarked
package dev.trowel.core.flow;

import org.jspecify.annotations.NullMarked;
