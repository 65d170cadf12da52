/** Reads, guarded writes, waits and events, for any cluster. */
@NullMarked
package dev.trowel.core.client;

import org.jspecify.annotations.NullMarked;
