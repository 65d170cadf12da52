/** An extension that runs the Kubernetes descheduler for a shoot. */
@NullMarked
package dev.trowel.examples.descheduler;

import org.jspecify.annotations.NullMarked;
