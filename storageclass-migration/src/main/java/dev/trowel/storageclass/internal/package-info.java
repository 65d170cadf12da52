/** What to do about one class, as pure functions. */
@NullMarked
package dev.trowel.storageclass.internal;

import org.jspecify.annotations.NullMarked;
