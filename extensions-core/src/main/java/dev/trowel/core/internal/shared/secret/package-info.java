/** Finds the Secret that an object needs, and keeps it from being deleted. Not API. */
@NullMarked
package dev.trowel.core.internal.shared.secret;

import org.jspecify.annotations.NullMarked;
