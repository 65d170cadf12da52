/**
 * ManagedResources, through which gardener-resource-manager applies objects to a seed or a shoot.
 */
@NullMarked
package dev.trowel.components.managed;

import org.jspecify.annotations.NullMarked;
