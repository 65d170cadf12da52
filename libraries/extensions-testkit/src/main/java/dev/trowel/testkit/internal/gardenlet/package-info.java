/** What the stand-in for the gardenlet writes, grants and checks. */
@NullMarked
package dev.trowel.testkit.internal.gardenlet;

import org.jspecify.annotations.NullMarked;
