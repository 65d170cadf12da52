/** A provider whose cloud is a directory, so that anyone can see what it does. */
@NullMarked
package dev.trowel.examples.local;

import org.jspecify.annotations.NullMarked;
