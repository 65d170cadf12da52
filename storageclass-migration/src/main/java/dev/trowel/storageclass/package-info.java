/**
 * Replaces immutable StorageClasses without ever losing one. Start with {@link
 * dev.trowel.storageclass.StorageClassMigration}.
 */
@NullMarked
package dev.trowel.storageclass;

import org.jspecify.annotations.NullMarked;
