/** Helm charts as renderers of components. Start with {@link dev.trowel.helm.HelmChart}. */
@NullMarked
package dev.trowel.helm;

import org.jspecify.annotations.NullMarked;
