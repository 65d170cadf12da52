/** Turns exceptions into redacted messages for a status or a log. Not API. */
@NullMarked
package dev.trowel.core.internal.shared.error;

import org.jspecify.annotations.NullMarked;
