/** Gardener's objects, immutable and partial. Each keeps the fields that it does not model. */
@NullMarked
package dev.trowel.core.model;

import org.jspecify.annotations.NullMarked;
