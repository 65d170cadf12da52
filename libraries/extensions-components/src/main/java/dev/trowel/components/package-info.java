/** One declaration of what an extension runs in the seed and in the shoot. */
@NullMarked
package dev.trowel.components;

import org.jspecify.annotations.NullMarked;
