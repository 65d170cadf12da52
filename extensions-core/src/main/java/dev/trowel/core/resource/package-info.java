/** What every Kubernetes object has, whether it is Gardener's or not. */
@NullMarked
package dev.trowel.core.resource;

import org.jspecify.annotations.NullMarked;
