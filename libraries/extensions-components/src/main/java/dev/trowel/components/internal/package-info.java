/** What the packages of this module share. None of it is API. */
@NullMarked
package dev.trowel.components.internal;

import org.jspecify.annotations.NullMarked;
