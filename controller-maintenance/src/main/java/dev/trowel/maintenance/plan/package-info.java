/**
 * A preview of maintenance, as pure functions. Start with {@link
 * dev.trowel.maintenance.plan.Planner}.
 */
@NullMarked
package dev.trowel.maintenance.plan;

import org.jspecify.annotations.NullMarked;
