/** Edits through a class that keep the fields which the class lacks. Not API. */
@NullMarked
package dev.trowel.core.internal.shared.edit;

import org.jspecify.annotations.NullMarked;
