/** Address ranges and DNS zones, as every provider meets them. */
@NullMarked
package dev.trowel.core.network;

import org.jspecify.annotations.NullMarked;
