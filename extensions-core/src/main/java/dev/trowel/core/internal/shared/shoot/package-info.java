/** What a controller reads about a shoot in its seed. Not API. */
@NullMarked
package dev.trowel.core.internal.shared.shoot;

import org.jspecify.annotations.NullMarked;
