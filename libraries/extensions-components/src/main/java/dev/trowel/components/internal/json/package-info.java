/** Writes JSON as Go does, for checksums. Not API. */
@NullMarked
package dev.trowel.components.internal.json;

import org.jspecify.annotations.NullMarked;
