/** Deprecated forwarders to {@code dev.trowel.core.flow}. */
@NullMarked
package dev.trowel.seed.flow;

import org.jspecify.annotations.NullMarked;
