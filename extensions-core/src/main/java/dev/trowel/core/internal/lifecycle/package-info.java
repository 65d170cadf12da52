/** The one lifecycle of all extension kinds: from an event to the actuator to the status. */
@NullMarked
package dev.trowel.core.internal.lifecycle;

import org.jspecify.annotations.NullMarked;
