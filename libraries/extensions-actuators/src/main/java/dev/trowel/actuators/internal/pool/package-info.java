/** The pure rules for worker pools. Not API. */
@NullMarked
package dev.trowel.actuators.internal.pool;

import org.jspecify.annotations.NullMarked;
