/**
 * What one maintenance run does to a Shoot, as a pure function. Start with {@link
 * dev.trowel.maintenance.decision.Maintenance}.
 */
@NullMarked
package dev.trowel.maintenance.decision;

import org.jspecify.annotations.NullMarked;
