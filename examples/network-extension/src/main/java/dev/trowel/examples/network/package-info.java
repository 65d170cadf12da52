/** Deploys a pod network into shoots from a Helm chart. */
@NullMarked
package dev.trowel.examples.network;

import org.jspecify.annotations.NullMarked;
