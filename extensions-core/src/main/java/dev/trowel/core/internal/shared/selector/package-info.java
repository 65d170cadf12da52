/** Parses and evaluates label selectors. Not API. */
@NullMarked
package dev.trowel.core.internal.shared.selector;

import org.jspecify.annotations.NullMarked;
