/** Patches on finalizers and annotations. */
@NullMarked
package dev.trowel.core.internal.patch;

import org.jspecify.annotations.NullMarked;
