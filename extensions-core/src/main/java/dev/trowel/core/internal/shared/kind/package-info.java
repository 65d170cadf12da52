/** The built-in kinds that several modules read. Not API. */
@NullMarked
package dev.trowel.core.internal.shared.kind;

import org.jspecify.annotations.NullMarked;
