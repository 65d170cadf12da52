/** The one cache of Clusters in a process. */
@NullMarked
package dev.trowel.core.internal.cluster;

import org.jspecify.annotations.NullMarked;
