/** Explains from outside an extension why one of its objects is not done. */
@NullMarked
package dev.trowel.core.internal.shared.diagnosis;

import org.jspecify.annotations.NullMarked;
