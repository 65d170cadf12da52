/** When a Shoot is maintained, as pure functions. */
@NullMarked
package dev.trowel.maintenance.internal;

import org.jspecify.annotations.NullMarked;
