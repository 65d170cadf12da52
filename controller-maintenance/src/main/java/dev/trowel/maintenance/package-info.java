/**
 * The shoot maintenance controller. Start with {@link
 * dev.trowel.maintenance.MaintenanceController}.
 */
@NullMarked
package dev.trowel.maintenance;

import org.jspecify.annotations.NullMarked;
