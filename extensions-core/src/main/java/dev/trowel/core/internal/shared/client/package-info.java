/** The pool of clients for other clusters. Not API. */
@NullMarked
package dev.trowel.core.internal.shared.client;

import org.jspecify.annotations.NullMarked;
