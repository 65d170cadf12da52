/**
 * Watches, work queues, retries and leader election. It knows nothing of Gardener, and owns every
 * thread.
 */
@NullMarked
package dev.trowel.core.internal.runtime;

import org.jspecify.annotations.NullMarked;
