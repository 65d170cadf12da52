/** Reads YAML and JSON files as kubectl does. Not API. */
@NullMarked
package dev.trowel.core.internal.shared.manifest;

import org.jspecify.annotations.NullMarked;
