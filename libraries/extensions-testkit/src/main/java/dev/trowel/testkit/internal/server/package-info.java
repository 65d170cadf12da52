/** Finds, starts and resets the programs of a local API server. */
@NullMarked
package dev.trowel.testkit.internal.server;

import org.jspecify.annotations.NullMarked;
