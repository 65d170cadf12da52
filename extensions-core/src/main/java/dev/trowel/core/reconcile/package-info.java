/** What a controller is made of: caches, work queues, reconciles and their outcomes. */
@NullMarked
package dev.trowel.core.reconcile;

import org.jspecify.annotations.NullMarked;
