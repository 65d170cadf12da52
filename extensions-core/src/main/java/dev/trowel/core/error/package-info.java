/** Failures as Gardener understands them: a message, error codes and a delay before the retry. */
@NullMarked
package dev.trowel.core.error;

import org.jspecify.annotations.NullMarked;
