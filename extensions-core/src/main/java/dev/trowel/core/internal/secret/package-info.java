/** Reading Secrets, one at a time and never from a cache. */
@NullMarked
package dev.trowel.core.internal.secret;

import org.jspecify.annotations.NullMarked;
