/** The lifecycle's decisions, as pure functions: no client, no clock and no logger. */
@NullMarked
package dev.trowel.core.internal.decision;

import org.jspecify.annotations.NullMarked;
