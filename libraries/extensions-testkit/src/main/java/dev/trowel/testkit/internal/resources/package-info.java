/** The stand-in for gardener-resource-manager. */
@NullMarked
package dev.trowel.testkit.internal.resources;

import org.jspecify.annotations.NullMarked;
