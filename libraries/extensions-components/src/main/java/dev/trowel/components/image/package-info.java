/** Gardener's image vector: which container image to use for which Kubernetes version. */
@NullMarked
package dev.trowel.components.image;

import org.jspecify.annotations.NullMarked;
