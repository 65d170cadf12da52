/** Requests on the connection of a fabric8 client. */
@NullMarked
package dev.trowel.core.internal.http;

import org.jspecify.annotations.NullMarked;
