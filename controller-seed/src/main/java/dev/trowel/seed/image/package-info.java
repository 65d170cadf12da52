/** The former home of the image vector, which is now in {@link dev.trowel.components.image}. */
@NullMarked
package dev.trowel.seed.image;

import org.jspecify.annotations.NullMarked;
