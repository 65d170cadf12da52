/** Requests to an API server, and the one way to write. */
@NullMarked
package dev.trowel.core.internal.client;

import org.jspecify.annotations.NullMarked;
