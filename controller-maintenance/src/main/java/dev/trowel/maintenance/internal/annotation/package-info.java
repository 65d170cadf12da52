/** The annotations that maintenance reads and writes. */
@NullMarked
package dev.trowel.maintenance.internal.annotation;

import org.jspecify.annotations.NullMarked;
