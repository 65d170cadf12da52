/** Text encodings that the libraries share. Not API. */
@NullMarked
package dev.trowel.core.internal.shared.text;

import org.jspecify.annotations.NullMarked;
