/** Clients for shoots, made from the kubeconfigs that the gardenlet keeps in the seed. */
@NullMarked
package dev.trowel.core.shoot;

import org.jspecify.annotations.NullMarked;
