/** The owner check and its watchdogs. */
@NullMarked
package dev.trowel.core.internal.ownership;

import org.jspecify.annotations.NullMarked;
