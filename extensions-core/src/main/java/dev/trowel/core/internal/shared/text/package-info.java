/** Encodes and shortens text. Not API. */
@NullMarked
package dev.trowel.core.internal.shared.text;

import org.jspecify.annotations.NullMarked;
