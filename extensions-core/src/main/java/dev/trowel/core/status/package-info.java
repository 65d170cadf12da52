/** The status of extension objects, as the gardenlet reads it. */
@NullMarked
package dev.trowel.core.status;

import org.jspecify.annotations.NullMarked;
