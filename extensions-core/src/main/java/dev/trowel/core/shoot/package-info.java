/** Clients for shoots, and what a call can read around its object. */
@NullMarked
package dev.trowel.core.shoot;

import org.jspecify.annotations.NullMarked;
