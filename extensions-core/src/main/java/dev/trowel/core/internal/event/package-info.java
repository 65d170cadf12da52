/** Kubernetes Events. */
@NullMarked
package dev.trowel.core.internal.event;

import org.jspecify.annotations.NullMarked;
