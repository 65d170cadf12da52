/** The JSON mappers, and edits of JSON that the libraries share. Not API. */
@NullMarked
package dev.trowel.core.internal.shared.json;

import org.jspecify.annotations.NullMarked;
