/** What the kit's subsystems and Trowel's own tests share. It may change in any release. */
@NullMarked
package dev.trowel.testkit.internal;

import org.jspecify.annotations.NullMarked;
