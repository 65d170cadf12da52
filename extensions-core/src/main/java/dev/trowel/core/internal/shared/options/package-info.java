/** How the libraries implement the options of immutable values. Not API. */
@NullMarked
package dev.trowel.core.internal.shared.options;

import org.jspecify.annotations.NullMarked;
