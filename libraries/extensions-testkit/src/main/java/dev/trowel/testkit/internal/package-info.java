/** For Trowel's own tests. */
@NullMarked
package dev.trowel.testkit.internal;

import org.jspecify.annotations.NullMarked;
