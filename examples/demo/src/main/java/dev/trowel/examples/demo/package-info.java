/** The program behind {@code ./demo}. */
@NullMarked
package dev.trowel.examples.demo;

import org.jspecify.annotations.NullMarked;
