/** What a provider reads from a worker pool: disk sizes, image flavours and hash input. */
@NullMarked
package dev.trowel.actuators.worker.pool;

import org.jspecify.annotations.NullMarked;
