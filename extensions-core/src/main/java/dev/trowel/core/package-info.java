/**
 * What a provider author implements, and what it is given. Start with {@link
 * dev.trowel.core.Actuator}.
 */
@NullMarked
package dev.trowel.core;

import org.jspecify.annotations.NullMarked;
