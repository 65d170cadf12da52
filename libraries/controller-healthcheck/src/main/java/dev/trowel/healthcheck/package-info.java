/** Health checks, whose results the gardenlet merges into the Shoot's conditions. */
@NullMarked
package dev.trowel.healthcheck;

import org.jspecify.annotations.NullMarked;
