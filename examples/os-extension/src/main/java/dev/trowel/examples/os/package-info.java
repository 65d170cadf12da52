/** Provisions machines whose image runs a bash script as its user data. */
@NullMarked
package dev.trowel.examples.os;

import org.jspecify.annotations.NullMarked;
