/** JSON as bytes, as trees and as records. */
@NullMarked
package dev.trowel.core.internal.json;

import org.jspecify.annotations.NullMarked;
