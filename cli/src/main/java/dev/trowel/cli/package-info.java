/** The {@code trowel} command. It parses, calls a library and prints; nothing here is API. */
@NullMarked
package dev.trowel.cli;

import org.jspecify.annotations.NullMarked;
