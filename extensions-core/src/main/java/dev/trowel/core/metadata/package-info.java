/** Finalizers and annotations, on objects of any annotated fabric8 class. */
@NullMarked
package dev.trowel.core.metadata;

import org.jspecify.annotations.NullMarked;
