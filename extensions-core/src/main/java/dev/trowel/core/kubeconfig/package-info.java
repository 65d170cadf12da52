/** Clients that log in as kubectl does with the same kubeconfig. */
@NullMarked
package dev.trowel.core.kubeconfig;

import org.jspecify.annotations.NullMarked;
