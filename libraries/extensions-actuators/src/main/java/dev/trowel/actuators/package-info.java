/** Generic actuators for Workers, ControlPlanes and BackupEntries. */
@NullMarked
package dev.trowel.actuators;

import org.jspecify.annotations.NullMarked;
