/** Shortening of text. */
@NullMarked
package dev.trowel.core.internal.text;

import org.jspecify.annotations.NullMarked;
