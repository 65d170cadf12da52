/** Turns an exception into what a status and a log may show. */
@NullMarked
package dev.trowel.core.internal.failure;

import org.jspecify.annotations.NullMarked;
