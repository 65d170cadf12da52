/**
 * A provider that does what its {@code providerConfig} says, for black-box checks of the lifecycle.
 */
@NullMarked
package dev.trowel.examples.scripted;

import org.jspecify.annotations.NullMarked;
