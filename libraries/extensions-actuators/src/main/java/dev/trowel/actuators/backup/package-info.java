/** The generic actuator for BackupEntries. */
@NullMarked
package dev.trowel.actuators.backup;

import org.jspecify.annotations.NullMarked;
