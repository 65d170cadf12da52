/** The check that keeps a seed away from a shoot that another seed has taken over. */
@NullMarked
package dev.trowel.core.ownership;

import org.jspecify.annotations.NullMarked;
