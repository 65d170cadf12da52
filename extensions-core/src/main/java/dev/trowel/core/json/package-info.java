/** JSON trees and merge patches. */
@NullMarked
package dev.trowel.core.json;

import org.jspecify.annotations.NullMarked;
