/** Access to the API servers of shoots. */
@NullMarked
package dev.trowel.core.shoot;

import org.jspecify.annotations.NullMarked;
