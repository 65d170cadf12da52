/** A process around controllers. Start with {@link dev.trowel.runner.ExtensionRunner}. */
@NullMarked
package dev.trowel.runner;

import org.jspecify.annotations.NullMarked;
