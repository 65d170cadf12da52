/**
 * Retires a shoot's legacy StorageClasses once no old kubelet is left. Start with {@link
 * dev.trowel.csimigration.CsiMigrationController}.
 */
@NullMarked
package dev.trowel.csimigration;

import org.jspecify.annotations.NullMarked;
