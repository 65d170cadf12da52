/** What every Trowel process has: flags, logs, probes, metrics and signals. */
@NullMarked
package dev.trowel.runner.internal;

import org.jspecify.annotations.NullMarked;
