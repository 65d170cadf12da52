/** Gardener's Infrastructure kind: the networks and other groundwork of a shoot. */
@NullMarked
package dev.trowel.infrastructure;

import org.jspecify.annotations.NullMarked;
