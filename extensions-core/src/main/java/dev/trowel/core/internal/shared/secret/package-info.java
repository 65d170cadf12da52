/** Keeps a Secret from being deleted while an object needs it. Not API. */
@NullMarked
package dev.trowel.core.internal.shared.secret;

import org.jspecify.annotations.NullMarked;
